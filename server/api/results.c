/* results.c - read a commit's results, and compare those of two commits or revisions. */
#include "core/json_writer.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/api/reports.h"
#include "server/history/comparison.h"
#include "server/store/revisions.h"
#include "server/store/snapshots.h"

#include <string.h>

static Snapshot *choose_snapshot(const GPtrArray *snapshots, const char *environment,
                                 gint64 base_id)
{
    for (guint i = 0; i < snapshots->len; i++) {
        Snapshot *snapshot = snapshots->pdata[i];
        if ((!environment || g_str_equal(snapshot->environment, environment)) &&
            (!base_id || snapshot->base_id == base_id))
            return snapshot;
    }
    return NULL;
}

static void add_details(json_t *row, const char *better, const Cell *cell, const GArray *samples)
{
    json_t *values = json_array();
    for (guint i = 0; samples && i < samples->len; i++)
        json_array_append_new(values, json_amount(g_array_index(samples, double, i)));

    /* The step is stored as a float, whose last digits are noise. */
    char step[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(step, sizeof step, "%.6g", cell->step);
    json_object_update_new(row,
                           json_pack("{s:s, s:o, s:o}", "better", better, "resolution",
                                     json_amount(g_ascii_strtod(step, NULL)), "samples", values));
}

static int compare_rows(const json_t *a, const json_t *b, void *unused G_GNUC_UNUSED)
{
    int order = strcmp(json_get_text(a, "benchmark"), json_get_text(b, "benchmark"));
    return order ? order : strcmp(json_get_text(a, "metric"), json_get_text(b, "metric"));
}

static json_t *list_rows(const Request *request, Snapshot *snapshot, bool with_samples)
{
    g_autoptr(Catalog) catalog = catalog_new(request->transaction, request->project_id);
    g_autoptr(GArray) cells = store_read_cells(request->transaction, snapshot);
    json_t *rows = json_array();

    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        const SeriesInfo *series = catalog_get(catalog, cell->series);
        if (!series)
            continue;

        json_t *row =
            json_pack("{s:s, s:s, s:s, s:o}", "benchmark", series->benchmark, "metric",
                      series->metric, "unit", series->unit, "value", json_amount(cell->value));
        if (with_samples)
            add_details(row, series_better(series, snapshot->is_imported), cell,
                        store_read_samples(request->transaction, snapshot, cell->series));
        json_array_append_new(rows, row);
    }

    json_list_sort(rows, compare_rows, NULL);
    return rows;
}

static json_t *list_failed(const Snapshot *snapshot)
{
    json_t *failed = json_array(), *outcome;
    const char *name;
    json_object_foreach(snapshot->cases, name, outcome)
        if (snapshot_has_failure(snapshot, name))
            json_array_append_new(failed, json_string(name));
    return failed;
}

/* A commit, or the head of a revision. */
static bool find_side(const Request *request, const char *name, const char *other_name,
                      Commit *side, GError **error)
{
    const char *digits = request_parameter(request, name);
    gint64 id = 0;

    if (!request_integer(request, other_name, 1, &id, error))
        return false;
    if (!id)
        return lookup_commit(request, digits, name, side, error);
    if (digits)
        return fail_parameter(error, "give either '%s' or '%s'", name, other_name);
    if (store_find_project_of_revision(request->transaction, id).id != request->project_id)
        return fail(error, ERROR_NOT_FOUND, "this project has no revision %" G_GINT64_FORMAT, id);

    Commit base;
    g_autoptr(json_t) revision = store_read_revision(request->transaction, id);
    lookup_sides(request, revision, &base, side);
    return true;
}

Reply *results_show(Request *request, GError **error)
{
    Commit commit, base = { 0 };
    const char *base_digits = request_parameter(request, "base");
    bool with_samples = false;
    if (!lookup_flag(request, "samples", &with_samples, error) ||
        !find_side(request, "commit", "revision", &commit, error) ||
        (base_digits && !lookup_commit(request, base_digits, "base", &base, error)))
        return NULL;

    commit.base_id = base.id;
    const char *environment = request_parameter(request, "environment");
    g_autoptr(GPtrArray) snapshots =
        comparison_list_snapshots(request->transaction, request->project_id, &commit);
    Snapshot *snapshot = choose_snapshot(snapshots, environment, base.id);
    if (!snapshot)
        return fail_null(error, ERROR_NOT_FOUND, "%s%s has no results%s%s",
                         *commit.hash ? "commit " : "the revision", commit.hash,
                         base.id ? " for that base" : "",
                         environment ? " in that environment" : "");

    return reply_json(200, json_pack("{s:s?, s:s?, s:s?, s:s, s:b, s:o, s:o}", "commit",
                                     *commit.hash ? commit.hash : NULL, "base", snapshot->base,
                                     "tree", *commit.tree ? commit.tree : NULL, "environment",
                                     snapshot->environment, "imported", snapshot->is_imported,
                                     "failed", list_failed(snapshot), "rows",
                                     list_rows(request, snapshot, with_samples)));
}

Reply *results_compare(Request *request, GError **error)
{
    Comparison comparison = {
        .project_id = request->project_id,
        .environment = request_parameter(request, "environment"),
        .is_of_revisions = request_parameter(request, "base_revision") != NULL,
    };
    ReportFormat format;
    if (!report_format_read(request, &format, error) ||
        !find_side(request, "base", "base_revision", &comparison.base, error) ||
        !find_side(request, "head", "head_revision", &comparison.head, error))
        return NULL;

    g_autoptr(GString) text = comparison_report(request->transaction, &comparison, NULL);
    if (format == FORMAT_JSON)
        return reply_written(g_steal_pointer(&text));

    g_autoptr(json_t) report = json_parse(text->str, text->len, error);
    return report ? report_reply(report, format) : NULL;
}
