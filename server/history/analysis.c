#include "server/history/analysis.h"

#include "core/history/change_points.h"
#include "server/history/bisection.h"
#include "server/history/rules.h"
#include "server/store/window.h"

#include <math.h>

/* In points: how many new ones a round takes, how many earlier ones it reads beside them, and in
 * how many of those a noisy series' changes may still come and go. */
#define ROUND 2000
#define CONTEXT 500
#define UNSETTLED 100

/* In percent. Noise sets the bar for imported series, so this only keeps trifles out. */
#define LEAST_IMPORTED_CHANGE 0.2

#define DRIFT_FLOORS 3

/* One series' values, without the points that lack it. */
typedef struct {
    Transaction *transaction;
    const Track *track;
    const SeriesInfo *series;
    Cell *cells;
    const Point **points;
    size_t count;
} Line;

static GArray *find_in_imports(const Line *line)
{
    g_autofree double *values = g_new(double, line->count);
    double step = 0;
    for (size_t i = 0; i < line->count; i++) {
        values[i] = line->cells[i].value;
        step = MAX(step, rules_rounding(line->series, &line->cells[i]));
    }

    double own = line->series->threshold;
    return change_points_find(values, line->count, step, own > 0 ? own : LEAST_IMPORTED_CHANGE);
}

static GArray *samples_at(const Line *line, size_t index)
{
    return store_copy_samples(line->transaction, line->track->environment_id,
                              line->points[index]->snapshot_id, line->cells[index].series);
}

/* As a review's report would judge it. */
static Difference compare_neighbours(const Line *line, size_t index, double floor)
{
    const Cell *base = &line->cells[index - 1], *head = &line->cells[index];
    Difference difference = difference_of_values(base->value, head->value, floor);
    if (!status_has_moved(difference.status))
        return difference;

    g_autoptr(GArray) before = samples_at(line, index - 1);
    g_autoptr(GArray) after = samples_at(line, index);
    return before && after ? rules_compare_counts(base, before, head, after, floor) : difference;
}

static GArray *find_in_counts(const Line *line, double floor, gint64 from)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    g_autofree bool *is_explained = g_new0(bool, line->count);

    for (size_t i = 1; i < line->count; i++) {
        const Cell *base = &line->cells[i - 1], *head = &line->cells[i];
        is_explained[i] = base->definition != head->definition;
        if (is_explained[i])
            continue;

        /* Reading samples is slow, and before `from` only the drift is at stake. */
        if (line->points[i]->position < from) {
            is_explained[i] =
                fabs(head->value - base->value) > base->value * floor / 100 &&
                fabs(head->value - base->value) > 5 * hypotf(base->error, head->error);
            continue;
        }

        Difference difference = compare_neighbours(line, i, floor);
        is_explained[i] = status_has_moved(difference.status);
        if (is_explained[i])
            g_array_append_vals(
                found, &(ChangePoint){ i - 1, i, false, difference.base, difference.head }, 1);
    }

    change_points_add_drift(line->cells, is_explained, line->count, DRIFT_FLOORS * floor, found);
    return found;
}

/* A step may hide on either side of the commit that redefines a benchmark. */
static void add_redefinitions(Analysis *analysis, const Line *line)
{
    for (size_t i = 1; i < line->count; i++) {
        Shift shift = { line->series->number,          CHANGE_REDEFINITION,
                        line->points[i - 1]->position, line->points[i]->position,
                        line->cells[i - 1].value,      line->cells[i].value };
        if (line->cells[i - 1].definition != line->cells[i].definition &&
            shift.position >= analysis->from && shift.position - shift.since > 1)
            g_array_append_val(analysis->shifts, shift);
    }
}

static void analyse_line(Analysis *analysis, const Line *line, const Recipe *rules)
{
    if (line->count < 2)
        return;

    g_autoptr(GArray) found =
        line->track->is_imported
            ? find_in_imports(line)
            : find_in_counts(line, rules_floor(rules, line->series), analysis->from);

    for (guint i = 0; i < found->len; i++) {
        const ChangePoint *point = &g_array_index(found, ChangePoint, i);
        Shift shift = { line->series->number,
                        point->is_drift ? CHANGE_DRIFT : CHANGE_STEP,
                        line->points[point->since]->position,
                        line->points[point->index]->position,
                        point->before,
                        point->after };
        if (shift.position >= analysis->from && isfinite(shift.before) && isfinite(shift.after))
            g_array_append_val(analysis->shifts, shift);
    }
    if (!line->track->is_imported)
        add_redefinitions(analysis, line);
}

/* Where the changes start that this round may alter. */
static gint64 first_unsettled(const GArray *points, const Track *track, gint64 stale_from)
{
    guint settled = 0;
    while (settled < points->len && g_array_index(points, Point, settled).position < stale_from)
        settled++;

    if (!track->is_imported)
        return stale_from;
    return settled > UNSETTLED ? g_array_index(points, Point, settled - UNSETTLED).position : 0;
}

static void analyse_track(Transaction *transaction, Analysis *analysis, const Track *track)
{
    const Claim *claim = &analysis->claim;
    gint64 fresh = store_count_points(transaction, track, claim->stale_from, ROUND);
    analysis->to = store_find_later_point(transaction, track, claim->stale_from, ROUND);

    g_autoptr(Window) window = window_open(transaction, track, analysis->to - 1, fresh + CONTEXT);
    const GArray *points = window_points(window);
    analysis->from = first_unsettled(points, track, claim->stale_from);
    if (points->len < 2)
        return;

    g_autoptr(Recipe) rules = rules_read(transaction, claim->project_id);
    g_autoptr(Catalog) catalog = catalog_new(transaction, claim->project_id);
    g_autoptr(GHashTable) settled = store_find_last_changes(
        transaction, track, g_array_index(points, Point, 0).position, analysis->from);
    g_autofree Cell *kept = g_new(Cell, points->len);
    g_autofree const Point **places = g_new(const Point *, points->len);

    const SeriesInfo *series;
    for (int number = 1; (series = catalog_get(catalog, number)); number++) {
        if (series->is_former || !rules_let_decide(rules, series, track->is_imported))
            continue;

        /* From its last settled change on, so that none is found twice. */
        gint64 start =
            (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(settled, GINT_TO_POINTER(number)));
        Line line = { transaction, track, series, kept, places, 0 };
        const Cell *cells = window_read(window, catalog, number);

        for (guint i = 0; i < points->len; i++) {
            if (cells[i].count > 0 && g_array_index(points, Point, i).position >= start) {
                kept[line.count] = cells[i];
                places[line.count++] = &g_array_index(points, Point, i);
            }
        }
        analyse_line(analysis, &line, rules);
    }
}

bool analysis_find(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    Analysis *analysis = data;
    g_array_set_size(analysis->shifts, 0);

    g_autoptr(GArray) tracks = store_list_tracks(transaction, analysis->claim.branch_id);
    for (guint i = 0; i < tracks->len; i++)
        if (g_array_index(tracks, Track, i).id == analysis->claim.track_id)
            analyse_track(transaction, analysis, &g_array_index(tracks, Track, i));
    return true;
}

bool analysis_keep(Transaction *transaction, void *data, GError **error G_GNUC_UNUSED)
{
    const Analysis *analysis = data;
    if (store_keep_changes(transaction, &analysis->claim, analysis->from, analysis->to,
                           analysis->shifts))
        bisection_advance(transaction, &analysis->claim);
    return true;
}
