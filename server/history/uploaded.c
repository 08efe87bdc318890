#include "server/history/uploaded.h"

#include "server/history/comparison.h"
#include "server/history/rules.h"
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

static bool is_for_a_worker(Transaction *transaction, const json_t *revision, const char *commit)
{
    g_autoptr(json_t) origin = store_read_origin(transaction, json_get_integer(revision, "id"));
    const char *head = json_get_text(revision, "head");
    const char *named = head ? head : json_get_text(origin, "receiver");
    bool is_upload = head && !json_get_text(revision, "tree");

    return !is_upload && named && g_str_has_prefix(named, commit);
}

/* A project that only uploads has revisions too, from its review system, with nothing to weigh. */
static bool has_something_to_say(Transaction *transaction, gint64 project_id,
                                 const json_t *revision)
{
    if (revision_has_passed(revision) ||
        g_strcmp0(json_get_text(revision, "state"), "canceled") == 0)
        return false;

    g_autoptr(Recipe) rules = rules_read(transaction, project_id);
    return (rules && rules->benchmarks->len > 0) ||
           g_strcmp0(json_get_text(revision, "verdict"), "regressed") == 0;
}

/* The latest revision sets the status, and an upload's rows say nothing of a worker's. */
static bool check_hides_nothing(Transaction *transaction, const UploadedReview *review,
                                GError **error)
{
    g_autoptr(json_t) known = store_read_review(transaction, review->project_id, review->key);
    g_autoptr(json_t) latest =
        known ? store_read_revision(transaction, json_get_integer(known, "latest_revision")) : NULL;

    return !latest || !is_for_a_worker(transaction, latest, review->head.hash) ||
           !has_something_to_say(transaction, review->project_id, latest) ||
           fail(error, ERROR_CONFLICT,
                "review %s has not passed its own benchmarks at %.12s, and an upload would hide "
                "that; give the upload another review's key, or cancel or accept that revision",
                review->key, review->head.hash);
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
