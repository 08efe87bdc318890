#include "server/history/comparison.h"

#include "core/json_writer.h"
#include "core/render/report.h"
#include "core/verdict/mean.h"
#include "server/history/plot.h"
#include "server/history/stored_rows.h"

#include <math.h>

static int fitness(const Snapshot *snapshot, const Commit *side)
{
    return snapshot->base_id == side->base_id ? 2 : snapshot->base_id == 0;
}

static bool is_outdone(const GPtrArray *snapshots, guint index, const Commit *side)
{
    const Snapshot *own = snapshots->pdata[index];
    for (guint i = 0; i < snapshots->len; i++) {
        const Snapshot *other = snapshots->pdata[i];
        int lead = fitness(other, side) - fitness(own, side);
        if (other->environment_id == own->environment_id && (lead > 0 || (lead == 0 && i < index)))
            return true;
    }
    return false;
}

GPtrArray *comparison_list_snapshots(Transaction *transaction, gint64 project_id,
                                     const Commit *side)
{
    const char *tree = *side->tree ? side->tree : NULL;
    GPtrArray *snapshots = side->id ? store_list_snapshots(transaction, tree, side->id)
                                    : store_list_tree_snapshots(transaction, project_id, tree);

    for (guint i = snapshots->len; i-- > 0;)
        if (is_outdone(snapshots, i, side))
            g_ptr_array_remove_index(snapshots, i);
    return snapshots;
}

static Snapshot *find_twin(const GPtrArray *bases, const Snapshot *head)
{
    for (guint i = 0; i < bases->len; i++)
        if (((Snapshot *)bases->pdata[i])->environment_id == head->environment_id)
            return bases->pdata[i];
    return NULL;
}

/* What was uploaded for another base is of another merge, and only stands in. */
static bool is_peer(const Comparison *comparison, const Snapshot *one, const Snapshot *other)
{
    return !comparison->environment && one->is_imported && other->is_imported &&
           (one->base_id == other->base_id || !comparison->head.base_id);
}

static bool choose_snapshots(const Comparison *comparison, const GPtrArray *bases,
                             const GPtrArray *heads, Pairing *pairing)
{
    for (guint i = 0; i < heads->len; i++) {
        Snapshot *head = heads->pdata[i];
        Snapshot *base = find_twin(bases, head);
        bool is_of_review = head->is_imported && head->base_id == comparison->head.base_id;
        if (!base || (comparison->is_of_uploads && !is_of_review) ||
            (comparison->environment && !g_str_equal(head->environment, comparison->environment)))
            continue;

        /* Of several machines the oldest leads, so that rows are named alike whichever is last. */
        if (!pairing->head || (is_peer(comparison, pairing->head, head) &&
                               head->environment_id < pairing->head->environment_id)) {
            pairing->head = head;
            pairing->base = base;
        }
    }
    return pairing->head;
}

static GArray *compare_pair(const Comparison *comparison, Pairing pairing)
{
    g_autoptr(Window) recent =
        pairing.head->is_imported ? plot_open_recent(pairing.transaction, pairing.project_id,
                                                     comparison->base.id, pairing.base->environment)
                                  : NULL;
    pairing.recent = recent;
    return stored_rows_compare(&pairing);
}

/* Each machine of a CI matrix has its say, so that the last to finish cannot hide the others. */
static void add_other_machines(GArray *rows, json_t *report, GStringChunk *names,
                               const Comparison *comparison, Pairing pairing,
                               const GPtrArray *bases, const GPtrArray *heads)
{
    const Snapshot *leader = pairing.head;

    for (guint i = 0; i < heads->len; i++) {
        pairing.head = heads->pdata[i];
        pairing.base = find_twin(bases, pairing.head);
        const char *environment = pairing.head->environment;
        if (pairing.head == leader || !is_peer(comparison, leader, pairing.head))
            continue;

        if (!pairing.base && !comparison->is_of_uploads) {
            report_add_note(report, "only the head has results in the environment '%s'",
                            environment);
            continue;
        }

        g_autoptr(GArray) more = pairing.base ? compare_pair(comparison, pairing)
                                              : stored_rows_list_unpaired_uploads(&pairing);
        for (guint j = 0; j < more->len; j++) {
            StoredRow row = g_array_index(more, StoredRow, j);
            g_autofree char *name = g_strdup_printf("%s [%s]", row.series.benchmark, environment);
            row.series.benchmark = g_string_chunk_insert(names, name);
            g_array_append_val(rows, row);
        }
        report_add_note(report, "rows that end in [%s] are of that environment", environment);
    }

    for (guint i = 0; !comparison->environment && i < bases->len; i++) {
        const Snapshot *base = bases->pdata[i];
        if (base->is_imported && !find_twin(heads, base))
            report_add_note(report, "only the base has results in the environment '%s'",
                            base->environment);
    }
}

/* Whether none of its benchmarks is among the names, which they then join. */
static bool adds_benchmarks(json_t *names, const Snapshot *snapshot)
{
    const char *name;
    json_t *outcome;
    json_object_foreach(snapshot->cases, name, outcome)
        if (json_object_get(names, name))
            return false;
    return !snapshot->is_imported && json_object_update(names, snapshot->cases) == 0;
}

static void add_unpaired(GArray *rows, json_t *names, const GPtrArray *snapshots)
{
    for (guint i = 0; i < snapshots->len; i++)
        if (adds_benchmarks(names, snapshots->pdata[i]))
            stored_rows_add_unpaired(rows, snapshots->pdata[i]);
}

/* Variants with labels are measured by other workers, and so often in other environments. */
static void add_other_variants(GArray *rows, Pairing pairing, const GPtrArray *bases,
                               const GPtrArray *heads)
{
    g_autoptr(json_t) base_names = json_copy(pairing.base->cases);
    g_autoptr(json_t) head_names = json_copy(pairing.head->cases);

    for (guint i = 0; i < heads->len; i++) {
        pairing.head = heads->pdata[i];
        pairing.base = find_twin(bases, pairing.head);
        if (pairing.base && adds_benchmarks(head_names, pairing.head)) {
            g_autoptr(GArray) more = stored_rows_compare(&pairing);
            g_array_append_vals(rows, more->data, more->len);
            json_object_update(base_names, pairing.base->cases);
        }
    }
    add_unpaired(rows, head_names, heads);
    add_unpaired(rows, base_names, bases);
}

static char *explain_strangers(const Comparison *comparison, const GPtrArray *bases,
                               const GPtrArray *heads)
{
    if (bases->len == 0 || heads->len == 0)
        return g_strdup_printf("the %s has no results, so there is nothing to compare",
                               bases->len ? "head" : "base");
    if (comparison->environment)
        return g_strdup_printf("the sides do not both have results in the environment '%s'",
                               comparison->environment);
    return g_strdup_printf("the base's results are from the environment '%s' and the head's from "
                           "'%s', and results compare only within one",
                           ((Snapshot *)bases->pdata[0])->environment,
                           ((Snapshot *)heads->pdata[0])->environment);
}

static void add_mean(json_t *report, const GArray *rows)
{
    Mean mean = mean_start(report);
    for (guint i = 0; i < rows->len; i++) {
        const StoredRow *row = &g_array_index(rows, StoredRow, i);
        mean_add(&mean, row->series.metric, row->difference.percent);
    }
    json_object_set_new(report, "geometric_mean", mean_describe(&mean));
}

/* The verdict follows from the first deciding row of each status, and the mean's metric from the
 * largest move, so only such rows are made objects. */
static void conclude(json_t *report, const GArray *rows)
{
    guint statuses = 0, compared = 0, blind = 0;
    double largest[2] = { 0 }; /* Of improvements, and of regressions. */

    for (guint i = 0; i < rows->len; i++) {
        const StoredRow *row = &g_array_index(rows, StoredRow, i);
        compared += row->difference.repeats > 0;
        blind += row->is_blind;

        Status status = row->difference.status;
        double *record = &largest[status == STATUS_REGRESSED], size = fabs(row->difference.percent);
        bool is_largest = status_has_moved(status) && isfinite(size) && size > *record;
        if (!row->decides || ((statuses & 1U << status) && !is_largest))
            continue;

        statuses |= 1U << status;
        *record = is_largest ? size : *record;
        Metric metric = { row->series.metric, row->series.unit, 0 };
        report_add_row(report, &(Row){ .benchmark = row->series.benchmark,
                                       .metric = &metric,
                                       .decides = true,
                                       .difference = row->difference,
                                       .reason = row->reason });
    }

    report_conclude(report);
    add_mean(report, rows);
    if (compared == 0 && !(statuses & (1U << STATUS_FAILED | 1U << STATUS_INCOMPARABLE)))
        json_object_set_new(report, "reason",
                            json_string("no benchmark has a result on both sides, so there is "
                                        "nothing to compare"));
    if (blind > 0)
        report_add_note(report,
                        "%u of the %u compared rows have one sample a side and too little history "
                        "to tell their noise, so only their floors apply",
                        blind, compared);
}

static void write_amount(GString *out, const char *opening, double value)
{
    g_string_append(out, opening);
    json_write_number(out, value);
}

static void write_text(GString *out, const char *opening, const char *text)
{
    g_string_append(out, opening);
    json_write_text(out, text);
}

static void write_row(GString *out, const StoredRow *row)
{
    const Difference *difference = &row->difference;

    write_text(out, "{\"benchmark\":", row->series.benchmark);
    write_text(out, ",\"metric\":", row->series.metric);
    write_text(out, ",\"unit\":", row->series.unit);
    write_text(out, ",\"better\":", row->series.higher_is_better ? "higher" : "lower");
    g_string_append(out, row->decides ? ",\"decides\":true" : ",\"decides\":false");
    write_amount(out, ",\"base\":", difference->base);
    write_amount(out, ",\"head\":", difference->head);
    write_amount(out, ",\"percent\":", round(difference->percent * 1e4) / 1e4);
    write_amount(out, ",\"threshold\":", round(difference->threshold * 1e4) / 1e4);
    write_text(out, ",\"status\":", status_name(difference->status));
    write_text(out, ",\"reason\":", row->reason);
    write_amount(out, ",\"repeats\":", (double)difference->repeats);
    g_string_append_c(out, '}');
}

static GString *write_report(json_t *report, const GArray *rows)
{
    json_object_del(report, "rows");
    GString *out = json_write_opening(report, "rows");

    g_string_append_c(out, '[');
    for (guint i = 0; rows && i < rows->len; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        write_row(out, &g_array_index(rows, StoredRow, i));
    }
    return g_string_append(out, "]}");
}

static json_t *describe_side(const Commit *side)
{
    return json_pack("{s:s?, s:s?}", "commit", *side->hash ? side->hash : NULL, "tree",
                     *side->tree ? side->tree : NULL);
}

GString *comparison_report(Transaction *transaction, const Comparison *comparison, json_t **summary)
{
    gint64 project = comparison->project_id;
    g_autoptr(GPtrArray) bases = comparison_list_snapshots(transaction, project, &comparison->base);
    g_autoptr(GPtrArray) heads = comparison_list_snapshots(transaction, project, &comparison->head);
    g_autoptr(Catalog) catalog = catalog_new(transaction, project);
    Pairing pairing = { transaction, project, catalog,
                        .allows_provisional = comparison->is_of_revisions };

    g_autoptr(json_t) report = report_new();
    if (summary)
        *summary = json_incref(report);
    json_object_update_new(
        report, json_pack("{s:o, s:o, s:s?}", "base", describe_side(&comparison->base), "head",
                          describe_side(&comparison->head), "title", comparison->title));
    if (!choose_snapshots(comparison, bases, heads, &pairing)) {
        g_autofree char *reason = explain_strangers(comparison, bases, heads);
        json_object_set_new(report, "reason", json_text(reason));
        return write_report(report, NULL);
    }

    bool is_imported = pairing.head->is_imported;
    json_object_update_new(report, json_pack("{s:s, s:s}", "engine",
                                             is_imported ? ENGINE_IMPORTED : ENGINE_STORED,
                                             "environment", pairing.head->environment));

    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autoptr(GArray) rows = compare_pair(comparison, pairing);
    if (is_imported)
        add_other_machines(rows, report, names, comparison, pairing, bases, heads);
    else if (!comparison->environment)
        add_other_variants(rows, pairing, bases, heads);

    conclude(report, rows);
    if (!is_imported)
        report_add_note(report, "only counts are compared here, since times are never stored");
    return write_report(report, rows);
}
