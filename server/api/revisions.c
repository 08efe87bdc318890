/* revisions.c - read reviews and revisions; wait for, cancel, rerun or accept a revision. */
#include "core/fields.h"
#include "core/protocol.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/store/approval.h"
#include "server/store/queue.h"
#include "server/store/reviews.h"

Reply *review_list(Request *request, GError **error)
{
    static const char *const states[] = { "open", "merged", "closed", NULL };
    Page page;
    const char *state;
    if (!page_read(request, &page, error) ||
        !request_choice(request, "state", states, &state, error))
        return NULL;

    return page_reply(page, "reviews",
                      store_list_reviews(request->transaction, request->project_id, state, page));
}

Reply *review_show(Request *request, GError **error)
{
    const char *key = request_capture(request, "review");

    json_t *review = store_read_review(request->transaction, request->project_id, key);
    return review ? reply_json(200, review)
                  : fail_null(error, ERROR_NOT_FOUND, "unknown review '%s'", key);
}

Reply *revision_show(Request *request, GError **error)
{
    gint64 seen = G_MAXINT64;
    if (!request_integer(request, "after", 0, &seen, error))
        return NULL;

    json_t *revision = store_read_revision(request->transaction, request->revision_id);
    bool is_news = state_is_final(json_get_text(revision, "state")) ||
                   json_get_integer(revision, "step") > seen;

    Reply *reply = reply_json(200, revision);
    if (is_news)
        return reply;
    return reply_for_now(reply, seen == G_MAXINT64 ? TOPIC_END : TOPIC_STEP, request->revision_id);
}

Reply *revision_rerun(Request *request, GError **error)
{
    gint64 id = store_rerun_revision(request->transaction, request->revision_id, NULL, error);
    if (!id)
        return NULL;

    return reply_at(reply_json(202, store_read_revision(request->transaction, id)),
                    "/revisions/%" G_GINT64_FORMAT, id);
}

static bool check_reason(const json_t *value, GError **error)
{
    return field_matches(value, "(?s)\\s*\\S.*") || fail(error, ERROR_INVALID, "must say why");
}

Reply *revision_accept(Request *request, GError **error)
{
    static const Field fields[] = { { "reason", check_reason, REQUIRED }, { 0 } };
    if (!fields_check(request->json, fields, error))
        return NULL;

    g_autofree char *by = store_token_name(request->transaction, request->token.id);
    g_autofree char *reason = field_caption(json_get_text(request->json, "reason"));
    if (!store_accept_revision(request->transaction, request->revision_id, by, reason, error))
        return NULL;
    return reply_json(200, store_read_revision(request->transaction, request->revision_id));
}

Reply *revision_cancel(Request *request, GError **error)
{
    queue_cancel(request->transaction, request->revision_id, "canceled on request");

    g_autoptr(json_t) revision = store_read_revision(request->transaction, request->revision_id);
    const char *state = json_get_text(revision, "state");
    if (g_strcmp0(state, "canceled") != 0)
        return fail_null(error, ERROR_CONFLICT, "the revision has ended already, as '%s'", state);
    return reply_json(200, g_steal_pointer(&revision));
}

Reply *patch_show(Request *request, GError **error)
{
    GBytes *patch = store_read_patch(request->transaction, request->revision_id);
    return patch ? reply_bytes("text/x-diff", patch)
                 : fail_null(error, ERROR_NOT_FOUND, "the revision came from a ref, not a patch");
}
