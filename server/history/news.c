#include "server/history/news.h"

#include "core/json_writer.h"
#include "core/verdict/verdict.h"
#include "server/history/rules.h"
#include "server/store/branches.h"

#include <math.h>

#define MAX_ROWS 20

static double percent_of(double before, double after)
{
    return 100 * (after - before) / fabs(before);
}

json_t *news_add_amounts(json_t *change, const SeriesInfo *series, bool is_imported, double before,
                         double after)
{
    json_object_update_new(
        change, json_pack("{s:o, s:o, s:o, s:s}", "before", json_amount(before), "after",
                          json_amount(after), "percent",
                          json_amount(round(percent_of(before, after) * 1e4) / 1e4), "status",
                          status_name(rules_direction(series, is_imported, after - before))));
    return change;
}

typedef struct {
    Catalog *catalog;
    bool is_imported;
} Ranking;

/* Regressions first, and the largest of each. */
static int compare_shifts(const void *left, const void *right, void *data)
{
    const Ranking *ranking = data;
    const Shift *shifts[] = { left, right };
    bool is_worse[2];
    double sizes[2];

    for (int i = 0; i < 2; i++) {
        const SeriesInfo *series = catalog_get(ranking->catalog, shifts[i]->series);
        double change = shifts[i]->after - shifts[i]->before;
        is_worse[i] =
            series && rules_direction(series, ranking->is_imported, change) == STATUS_REGRESSED;
        sizes[i] = fabs(percent_of(shifts[i]->before, shifts[i]->after));
    }
    return is_worse[0] != is_worse[1] ? is_worse[1] - is_worse[0]
                                      : (sizes[0] < sizes[1]) - (sizes[0] > sizes[1]);
}

static void add_rows(Transaction *transaction, Catalog *catalog, bool is_imported, json_t *change,
                     const json_t *group)
{
    g_autoptr(GArray) shifts = store_read_change_group(transaction, group);
    g_array_sort_with_data(shifts, compare_shifts, &(Ranking){ catalog, is_imported });

    json_t *rows = json_array();
    for (guint i = 0; i < MIN(shifts->len, MAX_ROWS); i++) {
        const Shift *shift = &g_array_index(shifts, Shift, i);
        const SeriesInfo *series = catalog_get(catalog, shift->series);
        if (series)
            json_array_append_new(
                rows,
                news_add_amounts(json_pack("{s:s, s:s, s:s, s:s}", "benchmark", series->benchmark,
                                           "metric", series->metric, "unit", series->unit, "better",
                                           series_better(series, is_imported)),
                                 series, is_imported, shift->before, shift->after));
    }

    json_object_update_new(change, json_pack("{s:s?, s:i, s:o}", "status",
                                             json_get_text(json_array_get(rows, 0), "status"),
                                             "count", (int)shifts->len, "rows", rows));
}

static const Track *find_track(const GArray *tracks, gint64 id)
{
    for (guint i = 0; i < tracks->len; i++)
        if (g_array_index(tracks, Track, i).id == id)
            return &g_array_index(tracks, Track, i);
    return NULL;
}

/* A branch that only uploads have ordered lacks the commits that had none. */
static json_int_t count_suspects(json_int_t placed, const json_t *earlier, const json_t *commit)
{
    const char *parent = json_get_text(commit, "parent"), *since = json_get_text(earlier, "commit");
    bool has_gap =
        parent && since && !g_str_has_prefix(parent, since) && !g_str_has_prefix(since, parent);
    json_int_t depth = json_get_integer(earlier, "depth");

    placed = MAX(placed, has_gap ? 2 : 1);
    return MAX(placed, depth ? json_get_integer(commit, "depth") - depth : 0);
}

static json_t *describe(Transaction *transaction, const Track *track, const json_t *group)
{
    gint64 branch = track->branch_id;
    gint64 since = json_get_integer(group, "since"), position = json_get_integer(group, "id");
    g_autoptr(json_t) suspects = store_count_suspects(transaction, branch, since, position);
    g_autoptr(json_t) earlier =
        store_read_commit(transaction, store_find_commit_at(transaction, branch, since));
    json_t *commit =
        store_read_commit(transaction, store_find_commit_at(transaction, branch, position));

    json_int_t count = count_suspects(json_get_integer(suspects, "suspects"), earlier, commit);

    /* A commit's review and blame say nothing of a change that another may have made. */
    const char *kind = json_get_text(group, "kind");
    bool is_step = g_str_equal(kind, CHANGE_STEP);
    bool is_guilty = is_step && count == 1;

    /* Between two of its jobs, bisection waits for the last one's result to be looked at. */
    bool is_bisecting =
        is_step && !is_guilty && !track->is_imported &&
        (json_get_integer(suspects, "queued") > 0 || store_is_branch_stale(transaction, branch));

    return json_pack("{s:I, s:s, s:o?, s:I, s:O?, s:s, s:I, s:b, s:O?, s:O?}", "id",
                     (json_int_t)position, "kind", kind, "commit", commit, "position",
                     (json_int_t)position, "since", json_object_get(earlier, "commit"),
                     "environment", track->environment, "suspects", count, "bisecting",
                     is_bisecting, "revision",
                     is_guilty && !track->is_imported ? json_object_get(commit, "revision") : NULL,
                     "review", is_guilty ? json_object_get(commit, "review") : NULL);
}

json_t *news_list(Transaction *transaction, gint64 project_id, gint64 branch_id, Page page)
{
    g_autoptr(Catalog) catalog = catalog_new(transaction, project_id);
    g_autoptr(GArray) tracks = store_list_tracks(transaction, branch_id);
    g_autoptr(json_t) groups = store_list_change_groups(transaction, branch_id, page);
    json_t *changes = json_array(), *group;

    size_t i;
    json_array_foreach(groups, i, group) {
        const Track *track = find_track(tracks, json_get_integer(group, "track_id"));
        json_t *change = track ? describe(transaction, track, group) : NULL;
        if (change) {
            add_rows(transaction, catalog, track->is_imported, change, group);
            json_array_append_new(changes, change);
        }
    }
    return changes;
}
