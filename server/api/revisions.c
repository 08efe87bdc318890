/* revisions.c - read reviews, revisions and reports; wait for a revision, or cancel it. */
#include "core/protocol.h"
#include "core/report.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"
#include "server/store/queue.h"

Reply *review_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    return page_reply(page, "reviews",
                      store_list_reviews(request->transaction, request->project_id, page));
}

Reply *review_show(Request *request, GError **error)
{
    const char *key = request_capture(request, "review");

    json_t *review = store_read_review(request->transaction, request->project_id, key);
    return review ? reply_json(200, review)
                  : fail_null(error, ERROR_NOT_FOUND, "unknown review '%s'", key);
}

Reply *revision_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    return page_reply(page, "revisions",
                      store_list_revisions(request->transaction, request->project_id,
                                           request_parameter(request, "review"), page));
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

Reply *revision_cancel(Request *request, GError **error)
{
    queue_cancel(request->transaction, request->revision_id, "canceled on request");

    g_autoptr(json_t) revision = store_read_revision(request->transaction, request->revision_id);
    const char *state = json_get_text(revision, "state");
    if (g_strcmp0(state, "canceled") != 0)
        return fail_null(error, ERROR_CONFLICT, "the revision has ended already, as '%s'", state);
    return reply_json(200, g_steal_pointer(&revision));
}

static void *explain_missing_report(const Request *request, GError **error)
{
    g_autoptr(json_t) revision = store_read_revision(request->transaction, request->revision_id);
    const char *state = json_get_text(revision, "state");

    if (state_is_final(state))
        return fail_null(error, ERROR_CONFLICT, "the revision was %s, so it has no report: %s",
                         state, json_get_text(revision, "error"));
    return fail_null(error, ERROR_CONFLICT, "the revision is %s, so it has no report yet", state);
}

Reply *report_show(Request *request, GError **error)
{
    const char *name = request_parameter(request, "format");
    ReportFormat format = FORMAT_JSON;
    if (name && !report_format_parse(name, &format, NULL)) {
        g_set_error(error, HTTP_ERROR, 400, "'format' must be json, markdown or text");
        return NULL;
    }

    g_autoptr(GBytes) stored = store_read_report(request->transaction, request->revision_id);
    if (!stored)
        return explain_missing_report(request, error);
    if (format == FORMAT_JSON)
        return reply_bytes(JSON_TYPE, g_steal_pointer(&stored));

    g_autoptr(json_t) report = json_parse_bytes(stored, NULL);
    if (!report)
        return fail_null(error, ERROR_FAILED, "the stored report is damaged");
    return reply_text(format == FORMAT_MARKDOWN ? "text/markdown; charset=utf-8"
                                                : "text/plain; charset=utf-8",
                      report_render(report, format));
}

Reply *patch_show(Request *request, GError **error)
{
    GBytes *patch = store_read_patch(request->transaction, request->revision_id);
    return patch ? reply_bytes("text/x-diff", patch)
                 : fail_null(error, ERROR_NOT_FOUND, "the revision came from a ref, not a patch");
}
