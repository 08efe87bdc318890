#include "server/store/results.h"

#include "core/metric.h"
#include "server/store/query.h"
#include "server/store/series.h"
#include "server/store/tracks.h"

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

static void keep_numbers(Transaction *transaction, gint64 project_id, const json_t *result)
{
    const char *tree = json_get_text(result, "tree");
    const char *definition = json_get_text(result, "definition");
    gint64 environment = store_open_environment(transaction, project_id,
                                                json_get_text(result, "environment"), false);
    g_autoptr(Snapshot) snapshot = store_open_snapshot(transaction, environment, tree, 0);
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

GBytes *store_find_result(Transaction *transaction, gint64 project_id, const char *key)
{
    return query_bytes(
        transaction,
        SQL("SELECT document FROM results WHERE project_id = $1 AND key = $2 AND reusable",
            INTEGER(project_id), TEXT(key)));
}

static void note_failures(Snapshot *snapshot, const Results *results)
{
    for (guint i = 0; json_object_size(snapshot->cases) && i < results->measurements->len; i++)
        json_object_del(snapshot->cases,
                        ((Measurement *)results->measurements->pdata[i])->benchmark);
    for (guint i = 0; i < results->failed->len; i++)
        json_object_set_new(snapshot->cases, results->failed->pdata[i], json_string(CASE_FAILED));
}

void store_keep_upload(Transaction *transaction, gint64 project_id, gint64 commit_id,
                       const char *environment, const Results *results, bool replaces)
{
    g_autoptr(Snapshot) snapshot = store_open_snapshot(
        transaction, store_open_environment(transaction, project_id, environment, true), NULL,
        commit_id);
    if (!snapshot)
        return;

    g_autofree int *series = store_number_series(transaction, project_id, results->measurements);
    note_failures(snapshot, results);
    store_add_to_snapshot(transaction, snapshot,
                          &(Addition){ results->measurements, series, .replaces = replaces });
    store_track_commit(transaction, commit_id, snapshot);
}
