#include "server/store/approval.h"

#include "core/moment.h"
#include "server/store/query.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"

static gint64 submit_again(Transaction *transaction, gint64 id, const json_t *row,
                           const json_t *groups)
{
    g_autoptr(GBytes) patch = store_read_patch(transaction, id);
    g_autoptr(json_t) details = queue_revision_details(transaction, id);
    const char *head = json_get_text(row, "head");
    const json_t *stack = json_object_get(row, "stack");

    /* A misspelt group would have every later run refused too. */
    if (!groups && g_strcmp0(json_get_text(row, "state"), "refused") != 0)
        groups = json_object_get(details, "groups");

    /* An approval is for the code that was seen, wherever its branch has moved since. */
    return queue_submit(transaction, &(Submission){
                                         .project_id = json_get_integer(row, "project_id"),
                                         .review = json_get_text(row, "key"),
                                         .title = json_get_text(row, "title"),
                                         .base = json_get_text(row, "requested_base"),
                                         .target_tip = json_get_text(details, "target_tip"),
                                         .pushed_at = json_get_integer(details, "pushed_at"),
                                         .head = head ? head : json_get_text(row, "requested_head"),
                                         .patch = patch,
                                         .stack = json_is_object(stack) ? stack : NULL,
                                         .groups = groups,
                                         .receiver = json_get_text(row, "receiver"),
                                         .ref = json_get_text(row, "head_ref"),
                                         .is_approved = true,
                                     });
}

gint64 store_rerun_revision(Transaction *transaction, gint64 id, const json_t *groups,
                            GError **error)
{
    g_autoptr(json_t) row = query_row(
        transaction,
        SQL("SELECT revisions.project_id, key, revisions.title, requested_base, requested_head,"
            " head, receiver, head_ref, pending_since, stack, revisions.state,"
            " reviews.revisions - number AS newer"
            " FROM revisions JOIN reviews ON reviews.id = review_id"
            " LEFT JOIN patches ON revision_id = revisions.id WHERE revisions.id = $1",
            INTEGER(id)));

    if (json_get_integer(row, "newer") > 0)
        return fail(error, ERROR_CONFLICT, "the review has a newer revision");
    if (!json_get_text(row, "pending_since"))
        return fail(error, ERROR_CONFLICT, "its results were imported, so tare cannot run it");
    if (groups || !queue_release(transaction, id))
        return submit_again(transaction, id, row, groups);

    query_send(transaction, SQL("UPDATE revisions SET approved = TRUE, awaits_approval = FALSE,"
                                " pending_since = $2 WHERE id = $1",
                                INTEGER(id), NOW));
    store_publish_revision(transaction, id);
    return id;
}

bool store_accept_revision(Transaction *transaction, gint64 id, const char *by, const char *reason,
                           GError **error)
{
    g_autoptr(json_t) revision = store_read_revision(transaction, id);
    if (!json_get_text(revision, "verdict"))
        return fail(error, ERROR_CONFLICT, "the revision is %s, so it has no report to accept",
                    json_get_text(revision, "state"));
    if (revision_has_passed(revision))
        return fail(error, ERROR_CONFLICT, "the revision has passed already");

    g_autofree char *at = moment_format(g_get_real_time());
    g_autoptr(json_t) accepted = json_pack("{s:s, s:s, s:s}", "by", by, "reason", reason, "at", at);

    query_send(transaction, SQL("UPDATE revisions SET accepted = $2, step = step + 1 WHERE id = $1",
                                INTEGER(id), JSON(accepted)));
    transaction_announce(transaction, TOPIC_STEP, id);
    store_publish_revision(transaction, id);
    return true;
}
