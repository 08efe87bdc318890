#include "server/api/lookups.h"

#include "core/hash.h"
#include "core/metric.h"
#include "server/store/branches.h"

#include <string.h>

char *lookup_read_hash(const char *digits, const char *name, GError **error)
{
    if (hash_is_start(digits))
        return g_ascii_strdown(digits, -1);

    g_set_error(error, HTTP_ERROR, 400,
                "'%s' must be a commit's hash, or its first %d or more digits", name,
                MIN_HASH_DIGITS);
    return NULL;
}

bool lookup_commit(const Request *request, const char *digits, const char *name, Commit *commit,
                   GError **error)
{
    g_autofree char *hash = lookup_read_hash(digits, name, error);
    if (!hash)
        return false;

    *commit = store_find_commit(request->transaction, request->project_id, hash);
    if (commit->is_ambiguous)
        return fail(error, ERROR_INVALID, "more than one commit starts with %s", hash);
    return commit->id || fail(error, ERROR_NOT_FOUND, "commit %s has no results", hash);
}

bool lookup_branch(const Request *request, gint64 *id, GError **error)
{
    const char *name = request_parameter(request, "branch");
    *id = store_find_branch(request->transaction, request->project_id, name);
    if (!*id && !name) {
        /* Uploads may all have named a branch that no worker has yet said is the default. */
        g_autoptr(json_t) all = store_list_branches(request->transaction, request->project_id);
        *id = json_get_integer(json_array_get(all, 0), "id");
    }
    return *id || !name || fail(error, ERROR_NOT_FOUND, "the branch '%s' has no history", name);
}

static const char *choose_metric(const json_t *metrics, const char *asked)
{
    static const char *const usual[] = { METRIC_INSTRUCTIONS, METRIC_WALL_TIME };

    for (size_t i = 0; i < (asked ? 1 : G_N_ELEMENTS(usual)); i++) {
        for (size_t j = 0; j < json_array_size(metrics); j++) {
            const char *metric = json_get_text(json_array_get(metrics, j), "metric");
            if (g_ascii_strcasecmp(metric, asked ? asked : usual[i]) == 0)
                return metric;
        }
    }
    return !asked && json_array_size(metrics) == 1
               ? json_get_text(json_array_get(metrics, 0), "metric")
               : NULL;
}

static int guess_series(const Request *request, const char *benchmark, GError **error)
{
    g_autoptr(json_t) metrics =
        store_list_metrics(request->transaction, request->project_id, benchmark);
    const char *metric = choose_metric(metrics, request_parameter(request, "metric"));
    if (metric)
        return store_find_series(request->transaction, request->project_id, benchmark, metric);

    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(metrics); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               json_get_text(json_array_get(metrics, i), "metric"));

    if (names->len)
        error_set(error, ERROR_NOT_FOUND, "name one of the metrics of '%s': %s", benchmark,
                  names->str);
    else
        error_set(error, ERROR_NOT_FOUND, "unknown benchmark '%s'", benchmark);
    return 0;
}

const SeriesInfo *lookup_series(const Request *request, Catalog *catalog, GError **error)
{
    const char *benchmark = request_parameter(request, "benchmark");
    if (!benchmark) {
        g_set_error(error, HTTP_ERROR, 400, "'benchmark' is missing");
        return NULL;
    }

    int number = store_find_series(request->transaction, request->project_id, benchmark,
                                   request_parameter(request, "metric"));
    if (!number && !(number = guess_series(request, benchmark, error)))
        return NULL;

    const SeriesInfo *series = catalog_get(catalog, number);
    return series ? series : fail_null(error, ERROR_FAILED, "a stored series is damaged");
}

bool lookup_flag(const Request *request, const char *name, bool *value, GError **error)
{
    const char *text = request_parameter(request, name);
    if (text)
        *value = g_str_equal(text, "true");
    return !text || *value || g_str_equal(text, "false") ||
           fail_parameter(error, "'%s' must be true or false", name);
}

static Commit side_of(const Request *request, const char *hash, const char *tree)
{
    Commit side =
        hash ? store_find_commit(request->transaction, request->project_id, hash) : (Commit){ 0 };
    if (tree)
        g_strlcpy(side.tree, tree, sizeof side.tree);
    return side;
}

void lookup_sides(const Request *request, const json_t *revision, Commit *base, Commit *head)
{
    *base = side_of(request, json_get_text(revision, "base"), NULL);
    *head = side_of(request, json_get_text(revision, "head"), json_get_text(revision, "tree"));
    head->base_id = base->id;
}

Reply *reply_written(GString *text)
{
    return reply_bytes(JSON_TYPE, g_string_free_to_bytes(text));
}
