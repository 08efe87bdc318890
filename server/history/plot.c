#include "server/history/plot.h"

#include "core/history/noise.h"
#include "server/history/news.h"
#include "server/store/branches.h"

void plot_clear(Plot *plot)
{
    g_clear_pointer(&plot->tracks, g_array_unref);
    g_clear_pointer(&plot->points, g_array_unref);
}

/* The newest first, and at one commit the track last used. */
static int compare_points(const void *left, const void *right)
{
    const PlotPoint *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? 1 : -1;
    return (a->track > b->track) - (a->track < b->track);
}

/* Where a commit has the series under two names, the one that was read first stays. */
static void put_in_order(GArray *points, bool is_sorted, gint64 limit)
{
    if (!is_sorted)
        g_array_sort(points, compare_points);

    PlotPoint *all = (PlotPoint *)points->data;
    guint count = 0;
    for (guint i = 0; i < points->len && count < limit; i++)
        if (count == 0 || compare_points(&all[count - 1], &all[i]) != 0)
            all[count++] = all[i];
    g_array_set_size(points, count);

    for (guint i = 0; i < count / 2; i++) {
        PlotPoint newer = all[i];
        all[i] = all[count - 1 - i];
        all[count - 1 - i] = newer;
    }
}

void plot_read(Transaction *transaction, Catalog *catalog, Plot *plot)
{
    int lineage[MAX_FORMER_NAMES];
    size_t names = catalog_lineage(catalog, plot->series->number, lineage), reads = 0;
    bool takes_all = g_strcmp0(plot->environment, ALL_ENVIRONMENTS) == 0;

    plot->tracks = store_list_tracks(transaction, plot->branch_id);
    plot->points = g_array_new(FALSE, FALSE, sizeof(PlotPoint));

    for (guint i = 0; i < plot->tracks->len && (takes_all || plot->points->len == 0); i++) {
        const Track *track = &g_array_index(plot->tracks, Track, i);
        if (plot->environment && !takes_all && !g_str_equal(plot->environment, track->environment))
            continue;

        for (size_t name = 0; name < names; name++, reads++)
            store_read_plot(transaction, track, lineage[name], plot->limit, plot->points);
    }
    put_in_order(plot->points, reads == 1, plot->limit);
}

static int compare_changes(const json_t *left, const json_t *right, void *unused G_GNUC_UNUSED)
{
    json_int_t a = json_get_integer(left, "position");
    json_int_t b = json_get_integer(right, "position");
    return (a > b) - (a < b);
}

json_t *plot_list_changes(Transaction *transaction, const Plot *plot)
{
    json_t *found = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < plot->points->len; i++) {
        const PlotPoint *first = &g_array_index(plot->points, PlotPoint, i);
        if (!g_hash_table_add(seen, (void *)first->track))
            continue;

        g_autoptr(json_t) changes =
            store_list_series_changes(transaction, first->track, plot->series->number);
        size_t j;
        json_t *change;
        json_array_foreach(changes, j, change) {
            json_object_set_new(change, "environment", json_string(first->track->environment));
            news_add_amounts(change, plot->series, first->track->is_imported,
                             json_get_number(change, "before"), json_get_number(change, "after"));
            if (json_get_integer(change, "position") >= first->position)
                json_array_append(found, change);
        }
    }

    json_list_sort(found, compare_changes, NULL);
    return found;
}

Window *plot_open_recent(Transaction *transaction, gint64 project_id, gint64 commit_id,
                         const char *environment)
{
    gint64 branch = store_find_branch_of(transaction, commit_id);
    gint64 last = branch ? store_find_position(transaction, branch, commit_id) : G_MAXINT64;
    g_autoptr(GArray) tracks = store_list_tracks(
        transaction, branch ? branch : store_find_branch(transaction, project_id, NULL));

    for (guint i = 0; i < tracks->len; i++)
        if (g_strcmp0(g_array_index(tracks, Track, i).environment, environment) == 0)
            return window_open(transaction, &g_array_index(tracks, Track, i), last, RECENT_POINTS);
    return NULL;
}
