#include "server/store/results.h"

#include "core/metric.h"
#include "core/statistics.h"
#include "server/store/query.h"

static double median_of(const json_t *samples)
{
    size_t count = json_array_size(samples);
    g_autofree double *values = g_new(double, count);

    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(samples, i));
    return statistics_median(values, count);
}

static gint64 touch_snapshot(Transaction *transaction, gint64 project_id, const json_t *result)
{
    return query_integer(transaction,
                         SQL("INSERT INTO snapshots (project_id, tree, environment, updated_at)"
                             " VALUES ($1, $2, $3, $4) ON CONFLICT (project_id, tree, environment)"
                             " DO UPDATE SET updated_at = $4 RETURNING id",
                             INTEGER(project_id), TEXT(json_get_text(result, "tree")),
                             TEXT(json_get_text(result, "environment")), NOW));
}

static gint64 find_or_add_series(Transaction *transaction, gint64 project_id, const char *benchmark,
                                 const char *metric)
{
    gint64 id = query_integer(
        transaction,
        SQL("SELECT id FROM series WHERE project_id = $1 AND benchmark = $2 AND metric = $3",
            INTEGER(project_id), TEXT(benchmark), TEXT(metric)));
    if (id)
        return id;

    const Metric *known = metric_find(metric);
    return query_integer(transaction, SQL("INSERT INTO series (project_id, benchmark, metric, unit)"
                                          " VALUES ($1, $2, $3, $4) RETURNING id",
                                          INTEGER(project_id), TEXT(benchmark), TEXT(metric),
                                          TEXT(known ? known->unit : "count")));
}

static void keep_benchmark(Transaction *transaction, gint64 project_id, gint64 snapshot,
                           const char *benchmark, json_t *metrics, bool is_reusable)
{
    const char *metric;
    json_t *samples;
    json_object_foreach(metrics, metric, samples) {
        if (json_array_size(samples) == 0)
            continue;

        gint64 series = find_or_add_series(transaction, project_id, benchmark, metric);
        query_run(transaction,
                  SQL("INSERT INTO medians (snapshot_id, series_id, value, reusable)"
                      " VALUES ($1, $2, $3, $4) ON CONFLICT (snapshot_id, series_id) DO UPDATE"
                      " SET value = $3, reusable = $4 WHERE $4 OR NOT medians.reusable",
                      INTEGER(snapshot), INTEGER(series), REAL(median_of(samples)),
                      FLAG(is_reusable)));
    }
}

static void keep_medians(Transaction *transaction, gint64 project_id, const json_t *result)
{
    gint64 snapshot = touch_snapshot(transaction, project_id, result);
    bool is_reusable = json_get_flag(result, "reusable");
    keep_benchmark(transaction, project_id, snapshot, json_get_text(result, "benchmark"),
                   json_object_get(result, "samples"), is_reusable);

    const char *name;
    json_t *metrics;
    json_object_foreach(json_object_get(result, "cases"), name, metrics)
        keep_benchmark(transaction, project_id, snapshot, name, metrics, is_reusable);
}

void store_keep_result(Transaction *transaction, gint64 project_id, const json_t *result)
{
    if (query_run(transaction,
                  SQL("INSERT INTO results (project_id, key, reusable, document)"
                      " VALUES ($1, $2, $3, $4) ON CONFLICT (project_id, key) DO UPDATE"
                      " SET reusable = $3, document = $4 WHERE $3 OR NOT results.reusable",
                      INTEGER(project_id), TEXT(json_get_text(result, "key")),
                      FLAG(json_get_flag(result, "reusable")), JSON(result))))
        keep_medians(transaction, project_id, result);
}

GBytes *store_find_result(Transaction *transaction, gint64 project_id, const char *key)
{
    return query_bytes(
        transaction,
        SQL("SELECT document FROM results WHERE project_id = $1 AND key = $2 AND reusable",
            INTEGER(project_id), TEXT(key)));
}

void store_add_commit(Transaction *transaction, gint64 project_id, const char *hash,
                      const char *tree)
{
    query_run(transaction, SQL("INSERT INTO commits (project_id, hash, tree) VALUES ($1, $2, $3)"
                               " ON CONFLICT DO NOTHING",
                               INTEGER(project_id), TEXT(hash), TEXT(tree)));
}

json_t *store_find_commits(Transaction *transaction, gint64 project_id, const char *prefix)
{
    return query_rows(transaction, SQL("SELECT hash, tree FROM commits WHERE project_id = $1"
                                       " AND hash >= $2 AND hash < $2 || 'g' LIMIT 2",
                                       INTEGER(project_id), TEXT(prefix)));
}

json_t *store_find_snapshot(Transaction *transaction, gint64 project_id, const char *tree,
                            const char *environment)
{
    return query_row(transaction,
                     SQL("SELECT id, environment FROM snapshots WHERE project_id = $1 AND tree = $2"
                         " AND environment = COALESCE($3, environment)"
                         " ORDER BY updated_at DESC, id DESC LIMIT 1",
                         INTEGER(project_id), TEXT(tree), TEXT(environment)));
}

json_t *store_list_medians(Transaction *transaction, gint64 snapshot_id)
{
    return query_rows(transaction, SQL("SELECT benchmark, metric, unit, value FROM medians"
                                       " JOIN series ON series.id = series_id"
                                       " WHERE snapshot_id = $1 ORDER BY benchmark, metric",
                                       INTEGER(snapshot_id)));
}
