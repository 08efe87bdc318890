#include "server/store/results.h"

#include "core/metric.h"
#include "server/store/query.h"
#include "server/store/series.h"
#include "server/store/tracks.h"

#include <string.h>

static void measurement_free(void *data)
{
    Measurement *measurement = data;
    g_array_unref(measurement->samples);
    g_free(measurement);
}

/* They borrow their names from the result. */
static void add_measurements(GPtrArray *measurements, const char *benchmark, json_t *metrics,
                             const json_t *result)
{
    const char *metric;
    json_t *samples;
    json_object_foreach(metrics, metric, samples) {
        if (json_array_size(samples) == 0)
            continue;

        const Metric *known = metric_find(metric);
        Measurement *measurement = g_new(Measurement, 1);
        *measurement = (Measurement){
            .benchmark = (char *)benchmark,
            .metric = (char *)metric,
            .unit = (char *)(known ? known->unit : "count"),
            .samples = g_array_new(FALSE, FALSE, sizeof(double)),
            .resolution = json_get_number(json_object_get(result, "resolutions"), benchmark),
        };
        for (size_t i = 0; i < json_array_size(samples); i++)
            g_array_append_vals(measurement->samples,
                                &(double){ json_number_value(json_array_get(samples, i)) }, 1);
        g_ptr_array_add(measurements, measurement);
    }
}

static GPtrArray *measurements_of(const json_t *result)
{
    GPtrArray *measurements = g_ptr_array_new_with_free_func(measurement_free);
    const char *benchmark = json_get_text(result, "benchmark"), *name;
    add_measurements(measurements, benchmark, json_object_get(result, "samples"), result);

    json_t *metrics;
    json_object_foreach(json_object_get(result, "cases"), name, metrics)
        if (!g_str_equal(name, benchmark))
            add_measurements(measurements, name, metrics, result);
    return measurements;
}

/* So that a tree whose job was cut short does not seem to have fewer benchmarks. */
static void note_siblings(Snapshot *snapshot, const json_t *result)
{
    size_t i;
    json_t *name;
    json_array_foreach(json_object_get(result, "siblings"), i, name)
        if (json_is_string(name) && !json_object_get(snapshot->cases, json_string_value(name)))
            json_object_set_new(snapshot->cases, json_string_value(name),
                                json_string(CASE_AWAITED));
    json_object_set_new(snapshot->cases, json_get_text(result, "benchmark"),
                        json_string(CASE_DONE));
}

/* The siblings are the benchmarks that every job runs. */
static bool is_optional(const json_t *result)
{
    const json_t *siblings = json_object_get(result, "siblings");
    for (size_t i = 0; i < json_array_size(siblings); i++)
        if (json_equal(json_array_get(siblings, i), json_object_get(result, "benchmark")))
            return false;
    return json_is_array(siblings);
}

static void keep_numbers(Transaction *transaction, gint64 project_id, const json_t *result)
{
    const char *tree = json_get_text(result, "tree");
    const char *definition = json_get_text(result, "definition");
    gint64 environment = store_open_environment(transaction, project_id,
                                                json_get_text(result, "environment"), false);
    g_autoptr(Snapshot) snapshot = store_open_snapshot(transaction, environment, tree, 0, 0);
    if (!snapshot)
        return;

    g_autoptr(GPtrArray) measurements = measurements_of(result);
    g_autofree int *series = store_number_series(transaction, project_id, measurements);
    Addition addition = {
        .measurements = measurements,
        .series = series,
        .replaces = true,
        .definition = definition ? g_str_hash(definition) : 0,
        .is_provisional = !json_get_flag(result, "reusable"),
        .is_optional = is_optional(result),
    };

    note_siblings(snapshot, result);
    store_add_to_snapshot(transaction, snapshot, &addition);
    if (!addition.is_provisional)
        store_track_tree(transaction, project_id, tree, snapshot);
}

void store_keep_result(Transaction *transaction, gint64 project_id, const json_t *result)
{
    /* A review that brings the tare.yml could give a trusted tree any numbers. */
    bool is_of_tree = !json_get_flag(result, "borrows_recipe");

    if (query_run(transaction,
                  SQL("INSERT INTO results (project_id, key, reusable, document)"
                      " VALUES ($1, $2, $3, $4) ON CONFLICT (project_id, key) DO UPDATE"
                      " SET reusable = $3, document = $4 WHERE $3 OR NOT results.reusable",
                      INTEGER(project_id), TEXT(json_get_text(result, "key")),
                      FLAG(json_get_flag(result, "reusable")), JSON(result))) &&
        is_of_tree)
        keep_numbers(transaction, project_id, result);
}

static void keep_failure(Transaction *transaction, gint64 project_id, const json_t *report,
                         const json_t *failure)
{
    const char *name = json_get_text(failure, "benchmark"),
               *side_name = json_get_text(failure, "side");
    const json_t *side = side_name ? json_object_get(report, side_name) : NULL;
    if (!name || !json_get_text(side, "tree") || json_get_flag(side, "borrows_recipe"))
        return;

    g_autoptr(GPtrArray) snapshots =
        store_list_tree_snapshots(transaction, project_id, json_get_text(side, "tree"));
    for (guint i = 0; i < snapshots->len; i++) {
        Snapshot *snapshot = snapshots->pdata[i];
        if (g_strcmp0(snapshot->environment, json_get_text(report, "environment")) != 0 ||
            g_strcmp0(json_get_text(snapshot->cases, name), CASE_DONE) == 0)
            continue;

        json_object_set_new(snapshot->cases, name, json_string(CASE_FAILED));
        store_set_cases(transaction, snapshot);
    }
}

void store_keep_failures(Transaction *transaction, gint64 project_id, const json_t *report)
{
    size_t index;
    json_t *failure;
    json_array_foreach(json_object_get(report, "failures"), index, failure)
        keep_failure(transaction, project_id, report, failure);
}

GBytes *store_find_result(Transaction *transaction, gint64 project_id, const char *key)
{
    return query_bytes(
        transaction,
        SQL("SELECT document FROM results WHERE project_id = $1 AND key = $2 AND reusable",
            INTEGER(project_id), TEXT(key)));
}

/* Go names a package that fails as a whole, and puts that name before each of its benchmarks. */
static void drop_mended_failures(Snapshot *snapshot, const GPtrArray *measurements)
{
    for (guint i = 0; i < measurements->len; i++) {
        const char *name = ((Measurement *)measurements->pdata[i])->benchmark;
        const char *end = strstr(name, ".Benchmark");
        g_autofree char *package = end ? g_strndup(name, end - name) : NULL;

        json_object_del(snapshot->cases, name);
        if (package)
            json_object_del(snapshot->cases, package);
    }
}

/* A failure goes with the upload that reported it. Those of the commit's other files stay. */
static void drop_replaced_failures(Snapshot *snapshot, const Addition *addition)
{
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < addition->measurements->len; i++)
        g_hash_table_add(replaced, GINT_TO_POINTER(addition->series[i]));

    g_autoptr(json_t) failures = json_copy(snapshot->cases);
    const char *name;
    json_t *series;
    json_object_foreach(failures, name, series)
        if (g_hash_table_contains(replaced, GINT_TO_POINTER(json_integer_value(series))))
            json_object_del(snapshot->cases, name);
}

static void note_failures(Snapshot *snapshot, const Addition *addition, const GPtrArray *failed)
{
    if (json_object_size(snapshot->cases) > 0)
        drop_mended_failures(snapshot, addition->measurements);
    if (json_object_size(snapshot->cases) > 0 && addition->replaces)
        drop_replaced_failures(snapshot, addition);

    for (guint i = 0; i < failed->len; i++)
        json_object_set_new(snapshot->cases, failed->pdata[i], json_integer(addition->series[0]));
}

void store_keep_upload(Transaction *transaction, Destination destination, const Results *results,
                       bool replaces)
{
    gint64 project = destination.project_id;
    g_autoptr(Snapshot) snapshot = store_open_snapshot(
        transaction, store_open_environment(transaction, project, destination.environment, true),
        NULL, destination.commit_id, destination.base_id);
    if (!snapshot)
        return;

    g_autofree int *series = store_number_series(transaction, project, results->measurements);
    store_adopt_directions(transaction, project, results->measurements, series,
                           destination.base_id ? AUTHORITY_REVIEW : AUTHORITY_BRANCH);

    Addition addition = { results->measurements, series, .replaces = replaces };
    note_failures(snapshot, &addition, results->failed);
    store_add_to_snapshot(transaction, snapshot, &addition);
    if (!destination.base_id)
        store_track_commit(transaction, destination.commit_id, snapshot);
}
