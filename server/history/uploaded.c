#include "server/history/uploaded.h"

#include "server/history/comparison.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"
#include "server/store/reviews.h"

static GString *compare(Transaction *transaction, const UploadedReview *review, json_t **summary)
{
    Comparison comparison = {
        .project_id = review->project_id,
        .base = review->base,
        .head = review->head,
        .title = review->title,
        .is_of_uploads = true,
    };
    return comparison_report(transaction, &comparison, summary);
}

static gint64 add_revision(Transaction *transaction, const UploadedReview *review,
                           const json_t *summary, const GString *report)
{
    gint64 id = store_add_revision(transaction, &(Submission){ .project_id = review->project_id,
                                                               .review = review->key,
                                                               .title = review->title,
                                                               .base = review->base.hash,
                                                               .head = review->head.hash });
    queue_cancel(transaction, store_find_previous_revision(transaction, id),
                 "superseded by an upload to the review");
    store_set_sides(transaction, id, review->base.hash, review->head.hash, NULL, review->title);
    store_end_revision(transaction, id,
                       &(Outcome){ "done", .report = summary, .written = report->str });
    return id;
}

/* The latest revision sets the status, and an upload's rows say nothing of a worker's. */
static bool check_hides_nothing(Transaction *transaction, const UploadedReview *review,
                                GError **error)
{
    g_autoptr(json_t) known = store_read_review(transaction, review->project_id, review->key);
    if (g_strcmp0(json_get_text(known, "verdict"), "regressed") != 0 || revision_has_passed(known))
        return true;

    g_autoptr(json_t) latest =
        store_read_revision(transaction, json_get_integer(known, "latest_revision"));
    const char *head = json_get_text(latest, "head");
    bool is_measured = json_get_text(latest, "tree");

    return !is_measured || !head || !g_str_has_prefix(head, review->head.hash) ||
           fail(error, ERROR_CONFLICT,
                "a worker found that review %s regressed at %.12s, and an upload would hide that; "
                "accept its report first, or give the upload another review's key",
                review->key, head);
}

json_t *uploaded_revise(Transaction *transaction, const UploadedReview *review, GError **error)
{
    if (!store_check_head(transaction, review->project_id, review->key, review->head.hash, error) ||
        !check_hides_nothing(transaction, review, error))
        return NULL;

    g_autoptr(json_t) summary = NULL;
    g_autoptr(GString) report = compare(transaction, review, &summary);
    return json_pack("{s:I, s:O}", "revision",
                     (json_int_t)add_revision(transaction, review, summary, report), "verdict",
                     json_object_get(summary, "verdict"));
}

/* While the verdict holds, so do the revision and its acceptance. */
static void reconsider(Transaction *transaction, const UploadedReview *review, const char *verdict)
{
    if (!store_check_head(transaction, review->project_id, review->key, review->head.hash, NULL))
        return;

    g_autoptr(json_t) summary = NULL;
    g_autoptr(GString) report = compare(transaction, review, &summary);
    if (g_strcmp0(json_get_text(summary, "verdict"), verdict) != 0)
        add_revision(transaction, review, summary, report);
}

void uploaded_reconsider(Transaction *transaction, gint64 project_id, const Commit *base)
{
    g_autoptr(json_t) revisions = store_list_uploaded_on(transaction, project_id, base->hash);

    size_t index;
    json_t *revision;
    json_array_foreach(revisions, index, revision) {
        UploadedReview review = {
            .project_id = project_id,
            .key = json_get_text(revision, "review"),
            .title = json_get_text(revision, "title"),
            .base = *base,
            .head = store_find_commit(transaction, project_id, json_get_text(revision, "head")),
        };
        review.base.base_id = 0;
        review.head.base_id = base->id;
        reconsider(transaction, &review, json_get_text(revision, "verdict"));
    }
}
