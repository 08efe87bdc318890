#include "server/history/stored_rows.h"

#include "core/history/noise.h"
#include "server/history/rules.h"

#include <math.h>
#include <stdlib.h>

#define UNPAIRED "the sides have no results for it in one environment"

typedef struct {
    const Pairing *pairing;
    Recipe *rules;
    GArray *base_cells, *rows;
    bool *is_paired; /* For each of the base's cells. */
    Strictness strictness;
    GHashTable *base_definitions, *head_definitions; /* Of measured cells. */
} Sheet;

static int compare_series(const void *left, const void *right)
{
    return ((const Cell *)left)->series - ((const Cell *)right)->series;
}

/* The base's cell under the series' latest name that it has. */
static const Cell *pair_up(const Sheet *sheet, int series)
{
    int lineage[MAX_FORMER_NAMES];
    const Cell *cells = (const Cell *)sheet->base_cells->data, *latest = NULL;

    for (size_t i = catalog_lineage(sheet->pairing->catalog, series, lineage); cells && i-- > 0;) {
        const Cell *cell = bsearch(&(Cell){ .series = lineage[i] }, cells, sheet->base_cells->len,
                                   sizeof *cells, compare_series);
        if (cell) {
            sheet->is_paired[cell - cells] = true;
            latest = cell;
        }
    }
    return latest;
}

static Noise recent_noise(const Pairing *pairing, int series, double level)
{
    if (!pairing->recent)
        return (Noise){ 0 };

    double values[RECENT_POINTS];
    size_t count = 0;
    const Cell *cells = window_read(pairing->recent, pairing->catalog, series);
    for (guint i = 0; i < MIN(window_points(pairing->recent)->len, RECENT_POINTS); i++)
        if (cells[i].count > 0)
            values[count++] = cells[i].value;
    return count >= MIN_RECENT_POINTS ? noise_at_level(values, count, level) : (Noise){ 0 };
}

/* A broken harness reports zero, which would pass for the largest of gains. */
static const char *explain_zero(const char *metric, const Cell *base, const Cell *head)
{
    if (g_str_equal(metric, METRIC_INSTRUCTIONS) && (base->value == 0 || head->value == 0))
        return "it has a count of zero, so its instructions were not counted";
    if (g_str_equal(metric, METRIC_WALL_TIME) && base->value > 0 && head->value + head->step <= 0)
        return "it took no time on the head, so it was not timed";
    return NULL;
}

static void compare_imports(Sheet *sheet, StoredRow *row, const Cell *base, const Cell *head)
{
    if ((row->reason = explain_zero(row->series.metric, base, head))) {
        row->difference.status = STATUS_INCOMPARABLE;
        return;
    }

    Noise noise = recent_noise(sheet->pairing, head->series, base->value);
    Cell before = *base, after = *head;
    before.step = rules_rounding(&row->series, base);
    after.step = rules_rounding(&row->series, head);

    row->difference = difference_of_imports(&before, &after, noise, row->difference.threshold,
                                            &sheet->strictness);
    row->is_blind = noise.degrees == 0 && base->count == 1 && head->count == 1;

    if (row->difference.status == STATUS_NOISY)
        row->reason = "it varies too much, has too few values, or is printed too roughly, to tell";
}

static void compare_counts(const Pairing *pairing, StoredRow *row, const Cell *base,
                           const Cell *head)
{
    const GArray *base_samples =
        store_read_samples(pairing->transaction, pairing->base, base->series);
    g_autoptr(GArray) kept = base_samples ? g_array_ref((GArray *)base_samples) : NULL;
    const GArray *head_samples =
        store_read_samples(pairing->transaction, pairing->head, head->series);

    double floor = row->difference.threshold;
    row->difference.status = STATUS_INCOMPARABLE;
    if (base->definition != head->definition)
        row->reason = "its definition in " RECIPE_FILE " differs";
    else if (base->is_provisional && !pairing->allows_provisional)
        row->reason =
            "the base was built on another revision's cache, and is not measured again yet";
    else if (kept && head_samples)
        row->difference = rules_compare_counts(base, kept, head, head_samples, floor);

    if (row->difference.status == STATUS_NOISY)
        row->reason = "its count varies too much from run to run to tell";

    if (row->difference.is_coarse) {
        row->decides = false;
        row->reason = "it is too small, or printed too roughly, to decide by";
    }
}

static bool awaits(const Snapshot *snapshot, const char *benchmark)
{
    return g_strcmp0(json_get_text(snapshot->cases, benchmark), CASE_AWAITED) == 0;
}

static GHashTable *list_definitions(const GArray *cells)
{
    GHashTable *definitions = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cells->len; i++)
        if (g_array_index(cells, Cell, i).definition)
            g_hash_table_add(definitions,
                             GUINT_TO_POINTER(g_array_index(cells, Cell, i).definition));
    return definitions;
}

/* If the other side ran the same benchmark, a case that it lacks is really gone or new. */
static void excuse_group(StoredRow *row, const Cell *lone, GHashTable *other_definitions)
{
    if (!lone->is_optional ||
        g_hash_table_contains(other_definitions, GUINT_TO_POINTER(lone->definition)))
        return;

    row->decides = false;
    row->difference.status = STATUS_INCOMPARABLE;
    row->reason = "it runs only on request, and only one side has a result";
}

/* One of the cells may be NULL. */
static void add_row(Sheet *sheet, const Cell *base, const Cell *head)
{
    g_assert(base || head);

    const Pairing *pairing = sheet->pairing;
    const SeriesInfo *series = catalog_get(pairing->catalog, head ? head->series : base->series);
    bool is_imported = pairing->head->is_imported;

    /* tare never compares with a time of its own that it has stored. */
    if (!series || (!is_imported && g_str_equal(series->unit, "ns")) ||
        (!head && (snapshot_has_failure(pairing->head, series->benchmark) ||
                   awaits(pairing->head, series->benchmark))) ||
        (!base && !is_imported && snapshot_has_failure(pairing->base, series->benchmark)))
        return;

    StoredRow row = {
        .series = *series,
        .decides = rules_let_decide(sheet->rules, series, is_imported),
        .difference = difference_unknown(head ? STATUS_ADDED : STATUS_REMOVED,
                                         rules_floor(sheet->rules, series)),
        .reason = head ? NULL : "the head has no result for it",
    };
    row.series.higher_is_better &= is_imported;
    row.difference.base = base ? base->value : NAN;
    row.difference.head = head ? head->value : NAN;

    if (base && head && is_imported)
        compare_imports(sheet, &row, base, head);
    else if (base && head)
        compare_counts(pairing, &row, base, head);
    else if (head)
        excuse_group(&row, head, sheet->base_definitions);
    else
        excuse_group(&row, base, sheet->head_definitions);

    if (status_has_moved(row.difference.status))
        row.difference.status =
            rules_direction(series, is_imported, row.difference.head - row.difference.base);
    g_array_append_val(sheet->rows, row);
}

static void add_unknown(GArray *rows, const Snapshot *snapshot, const char *name, Status status,
                        const char *reason)
{
    StoredRow row = {
        .series = { .benchmark = name,
                    .metric = snapshot->is_imported ? METRIC_WALL_TIME : METRIC_INSTRUCTIONS,
                    .unit = snapshot->is_imported ? "ns" : "count" },
        .decides = true,
        .difference = difference_unknown(status, NAN),
        .reason = reason,
    };
    g_array_append_val(rows, row);
}

void stored_rows_add_unpaired(GArray *rows, const Snapshot *snapshot)
{
    const char *name;
    json_t *outcome;
    json_object_foreach(snapshot->cases, name, outcome)
        add_unknown(rows, snapshot, name, STATUS_INCOMPARABLE, UNPAIRED);
}

GArray *stored_rows_list_unpaired_uploads(const Pairing *pairing)
{
    g_autoptr(Recipe) rules = rules_read(pairing->transaction, pairing->project_id);
    g_autoptr(GArray) cells = store_read_cells(pairing->transaction, pairing->head);
    Sheet sheet = { pairing, rules, .rows = g_array_new(FALSE, FALSE, sizeof(StoredRow)) };

    for (guint i = 0; i < cells->len; i++)
        add_row(&sheet, NULL, &g_array_index(cells, Cell, i));

    for (guint i = 0; i < sheet.rows->len; i++) {
        g_array_index(sheet.rows, StoredRow, i).difference.status = STATUS_INCOMPARABLE;
        g_array_index(sheet.rows, StoredRow, i).reason = UNPAIRED;
    }
    stored_rows_add_unpaired(sheet.rows, pairing->head);
    return sheet.rows;
}

static void add_missing(const Sheet *sheet, const Snapshot *snapshot, const char *failed,
                        const char *awaited)
{
    const char *name;
    json_t *outcome;
    json_object_foreach(snapshot->cases, name, outcome) {
        bool has_failed = snapshot_has_failure(snapshot, name);
        bool is_listed = snapshot != sheet->pairing->head && awaits(sheet->pairing->head, name);
        if (has_failed || (!is_listed && awaits(snapshot, name)))
            add_unknown(sheet->rows, snapshot, name,
                        has_failed ? STATUS_FAILED : STATUS_INCOMPARABLE,
                        has_failed ? failed : awaited);
    }
}

GArray *stored_rows_compare(const Pairing *pairing)
{
    g_autoptr(Recipe) rules = rules_read(pairing->transaction, pairing->project_id);
    g_autoptr(GArray) base_cells = store_read_cells(pairing->transaction, pairing->base);
    g_autoptr(GArray) head_cells = store_read_cells(pairing->transaction, pairing->head);
    g_autofree bool *is_paired = g_new0(bool, base_cells->len + 1);
    g_autoptr(GHashTable) base_definitions = list_definitions(base_cells);
    g_autoptr(GHashTable) head_definitions = list_definitions(head_cells);
    Sheet sheet = {
        .pairing = pairing,
        .rules = rules,
        .base_cells = base_cells,
        .rows = g_array_sized_new(FALSE, FALSE, sizeof(StoredRow), head_cells->len),
        .is_paired = is_paired,
        .strictness.rows = head_cells->len,
        .base_definitions = base_definitions,
        .head_definitions = head_definitions,
    };

    for (guint i = 0; i < head_cells->len; i++) {
        const Cell *head = &g_array_index(head_cells, Cell, i);
        add_row(&sheet, pair_up(&sheet, head->series), head);
    }
    for (guint i = 0; i < base_cells->len; i++)
        if (!is_paired[i])
            add_row(&sheet, &g_array_index(base_cells, Cell, i), NULL);

    bool is_imported = pairing->head->is_imported;
    add_missing(&sheet, pairing->head,
                is_imported ? "its tool reported a failure on the head" : "it failed on the head",
                "the head has no stored result for it");
    add_missing(&sheet, pairing->base,
                is_imported ? "its tool reported a failure on the base" : "it failed on the base",
                "the base has no stored result for it");
    return sheet.rows;
}
