/* results.c - read a commit's results. */
#include "server/store/results.h"
#include "server/api/fields.h"
#include "server/api/handlers.h"

static json_t *find_commit(const Request *request, GError **error)
{
    g_autoptr(json_t) given = json_text(request_parameter(request, "commit"));
    if (!field_matches(given, "[0-9a-fA-F]{7,64}")) {
        g_set_error(error, HTTP_ERROR, 400,
                    "'commit' must be a commit's hash, or its first 7 or more digits");
        return NULL;
    }

    g_autofree char *prefix = g_ascii_strdown(json_string_value(given), -1);
    g_autoptr(json_t) found = store_find_commits(request->transaction, request->project_id, prefix);

    if (json_array_size(found) == 0)
        return fail_null(error, ERROR_NOT_FOUND, "commit %s has no results", prefix);
    if (json_array_size(found) > 1)
        return fail_null(error, ERROR_INVALID, "more than one commit starts with %s", prefix);
    return json_incref(json_array_get(found, 0));
}

/* Counts are stored as reals, and 1204311.0 would not read as a count. */
static json_t *with_whole_numbers(json_t *rows)
{
    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        double value = json_get_number(row, "value");
        if (ABS(value) < 0x1p63 && value == (double)(json_int_t)value)
            json_object_set_new(row, "value", json_integer((json_int_t)value));
    }
    return rows;
}

Reply *results_show(Request *request, GError **error)
{
    g_autoptr(json_t) commit = find_commit(request, error);
    if (!commit)
        return NULL;

    const char *hash = json_get_text(commit, "hash"), *tree = json_get_text(commit, "tree");
    const char *environment = request_parameter(request, "environment");
    g_autoptr(json_t) snapshot =
        store_find_snapshot(request->transaction, request->project_id, tree, environment);
    if (!snapshot)
        return fail_null(error, ERROR_NOT_FOUND, "commit %s has no results%s", hash,
                         environment ? " in that environment" : "");

    json_t *rows = store_list_medians(request->transaction, json_get_integer(snapshot, "id"));
    return reply_json(200, json_pack("{s:s, s:s, s:s, s:o}", "commit", hash, "tree", tree,
                                     "environment", json_get_text(snapshot, "environment"), "rows",
                                     with_whole_numbers(rows)));
}
