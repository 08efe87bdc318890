/* commits.c - a project's branches and their commits, and measuring some of the past ones. */
#include "core/fields.h"
#include "server/api/handlers.h"
#include "server/api/lookups.h"
#include "server/api/paging.h"
#include "server/history/follow.h"
#include "server/history/measuring.h"
#include "server/store/branches.h"
#include "server/store/following.h"

#define DEFAULT_BACKFILL 20
#define MAX_BACKFILL 10000

Reply *branch_list(Request *request, GError **error G_GNUC_UNUSED)
{
    g_autoptr(json_t) following = store_read_following(request->transaction, request->project_id);
    g_autoptr(json_t) rows = store_list_branches(request->transaction, request->project_id);
    json_t *branches = json_array(), *row;

    size_t i;
    json_array_foreach(rows, i, row) {
        const char *name = json_get_text(row, "name");
        bool is_default = json_get_flag(row, "is_default");
        bool is_followed = history_follows(following, name, is_default);
        json_array_append_new(
            branches, json_pack("{s:s?, s:b, s:b, s:s?, s:s?}", "name", name, "default", is_default,
                                "followed", is_followed, "tip", json_get_text(row, "tip"), "error",
                                is_followed ? json_get_text(following, "error") : NULL));
    }
    return reply_json(200, json_pack("{s:o, s:s?}", "branches", branches, "error",
                                     json_get_text(following, "error")));
}

Reply *branches_fetch(Request *request, GError **error)
{
    if (!history_follows_any(request->transaction, request->project_id))
        return fail_null(error, ERROR_CONFLICT,
                         "the project follows no branch; see its 'followed_branches'");

    history_note_push(request->transaction, request->project_id);
    return reply_empty();
}

Reply *commit_list(Request *request, GError **error)
{
    Page page;
    gint64 branch_id = 0;
    bool takes_all = g_strcmp0(request_parameter(request, "branch"), "*") == 0;
    if (!page_read(request, &page, error) ||
        (!takes_all && !lookup_branch(request, &branch_id, error)))
        return NULL;

    json_t *rows = takes_all ? store_list_commits(request->transaction, request->project_id, page)
                             : store_list_places(request->transaction, branch_id, page);
    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        json_object_update_new(
            row, store_read_commit(request->transaction, json_get_integer(row, "commit_id")));
        json_object_del(row, "commit_id");
        json_object_set(row, "position", takes_all ? json_null() : json_object_get(row, "id"));
    }
    return page_reply(page, "commits", rows);
}

Reply *commit_show(Request *request, GError **error)
{
    Commit commit;
    if (!lookup_commit(request, request_capture(request, "commit"), "commit", &commit, error))
        return NULL;
    return reply_json(200, store_read_commit(request->transaction, commit.id));
}

static bool check_count(const json_t *value, GError **error)
{
    return json_integer_value(value) > 0 ||
           fail(error, ERROR_INVALID, "must be a whole number above zero");
}

/* A branch that is yet to be fetched is worth waiting for. */
static json_t *explain_no_commits(const Request *request, GError **error)
{
    g_autoptr(json_t) following = store_read_following(request->transaction, request->project_id);
    const char *name = json_get_text(request->json, "branch");

    if (!history_follows_any(request->transaction, request->project_id) ||
        (name && !history_follows(following, name, json_get_integer(following, "pending"))))
        return fail_null(error, ERROR_CONFLICT,
                         "the branch is not followed; see the project's 'followed_branches'");
    if (json_get_integer(following, "pending"))
        return fail_null(error, ERROR_UNAVAILABLE, "no worker has fetched the branch yet");
    if (json_get_text(following, "error"))
        return fail_null(error, ERROR_CONFLICT, "the repository could not be fetched: %s",
                         json_get_text(following, "error"));
    return fail_null(error, ERROR_CONFLICT,
                     "the repository has no such branch, or it is not followed");
}

static json_t *list_past(const Request *request, GError **error)
{
    Transaction *transaction = request->transaction;
    const char *since = json_get_text(request->json, "since");
    gint64 branch =
        store_find_branch(transaction, request->project_id, json_get_text(request->json, "branch"));

    g_autoptr(json_t) commits = store_list_confirmed(transaction, branch, 0);
    size_t count = json_array_size(commits), first = 0;
    if (count == 0)
        return explain_no_commits(request, error);

    g_autofree char *digits = since ? lookup_read_hash(since, "since", error) : g_strdup("");
    if (!digits)
        return NULL;
    while (first < count &&
           !g_str_has_prefix(json_get_text(json_array_get(commits, first), "hash"), digits))
        first++;
    if (first == count)
        return fail_null(error, ERROR_NOT_FOUND, "%s is not among the branch's %zu first parents",
                         digits, count);

    size_t last = json_get_integer(request->json, "last");
    json_t *past = json_array();
    for (size_t i = MAX(first, last && last < count ? count - last : 0); i < count; i++)
        json_array_append(past, json_array_get(commits, i));
    return past;
}

Reply *backfill_start(Request *request, GError **error)
{
    static const Field fields[] = {
        { "branch", check_line, NULLABLE },
        { "since", check_string, NULLABLE },
        { "last", check_count, NULLABLE },
        { "count", check_count, NULLABLE },
        { 0 },
    };
    if (!fields_check(request->json, fields, error))
        return NULL;

    json_int_t count = json_get_integer(request->json, "count");
    if (count > MAX_BACKFILL)
        return fail_null(error, ERROR_INVALID, "'count' must be at most %d", MAX_BACKFILL);

    g_autoptr(json_t) past = list_past(request, error);
    if (!past)
        return NULL;

    size_t queued = measuring_queue_spread(request->transaction, request->project_id, past,
                                           count ? count : DEFAULT_BACKFILL, PRIORITY_BACKFILL);
    return reply_json(
        202, json_pack("{s:i, s:i}", "commits", (int)json_array_size(past), "queued", (int)queued));
}
