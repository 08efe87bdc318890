#include "server/store/reviews.h"

#include "core/protocol.h"
#include "core/verdict/verdict.h"
#include "server/store/query.h"
#include "server/store/queue.h"
#include "server/store/review_systems.h"

#define SELECT_REVIEWS                                                                        \
    "SELECT reviews.id, key, reviews.title, reviews.revisions, latest.id AS latest_revision," \
    " latest.state AS latest_state, verdict, accepted, awaits_approval,"                      \
    " review_state AS state, review_url AS url, review_author AS author, landed_commit,"      \
    " landed_with, reviews.created_at FROM reviews"                                           \
    " JOIN revisions AS latest ON review_id = reviews.id AND number = reviews.revisions"

json_t *store_read_review(Transaction *transaction, gint64 project_id, const char *key)
{
    return query_row(transaction, SQL(SELECT_REVIEWS " WHERE reviews.project_id = $1 AND key = $2",
                                      INTEGER(project_id), TEXT(key)));
}

#define LIST(condition)                                                                    \
    SQL(SELECT_REVIEWS " WHERE reviews.project_id = $1 AND reviews.id < $2 AND " condition \
                       " ORDER BY reviews.id DESC LIMIT $3",                               \
        INTEGER(project_id), INTEGER(page.before), INTEGER(page.limit), TEXT(state))

json_t *store_list_reviews(Transaction *transaction, gint64 project_id, const char *state,
                           Page page)
{
    return query_rows(transaction, state ? LIST("review_state = $4") : LIST("$4 IS NULL"));
}

void store_describe_review(Transaction *transaction, gint64 project_id, const char *key,
                           const ReviewFacts *facts)
{
    query_send(transaction, SQL("UPDATE reviews SET title = COALESCE($3, title), review_url = $4,"
                                " review_author = $5 WHERE project_id = $1 AND key = $2",
                                INTEGER(project_id), TEXT(key), TEXT(facts->title),
                                TEXT(facts->url), TEXT(facts->author)));
}

void store_set_review_state(Transaction *transaction, gint64 project_id, const char *key,
                            const char *state)
{
    query_send(transaction, SQL("UPDATE reviews SET review_state = $3, landed_commit = NULL,"
                                " landed_with = NULL WHERE project_id = $1 AND key = $2",
                                INTEGER(project_id), TEXT(key), TEXT(state)));
}

bool revision_has_passed(const json_t *revision)
{
    return verdict_passes(json_get_text(revision, "verdict")) ||
           json_is_object(json_object_get(revision, "accepted"));
}

static const char *judge_landing(const json_t *review)
{
    if (!state_is_final(json_get_text(review, "latest_state")))
        return "ongoing";
    return revision_has_passed(review) ? NULL : "failed";
}

void store_merge_review(Transaction *transaction, gint64 project_id, const char *key,
                        const char *commit)
{
    g_autoptr(json_t) review = store_read_review(transaction, project_id, key);
    if (!review)
        return;

    gint64 id = json_get_integer(review, "id");
    gint64 latest = json_get_integer(review, "latest_revision");
    query_send(transaction, SQL("UPDATE reviews SET landed_commit = COALESCE(landed_commit, $2)"
                                " WHERE id = $1",
                                INTEGER(id), TEXT(commit)));
    if (g_strcmp0(json_get_text(review, "state"), "merged") == 0)
        return;

    query_send(transaction,
               SQL("UPDATE reviews SET review_state = 'merged', landed_with = $2 WHERE id = $1",
                   INTEGER(id), TEXT(judge_landing(review))));
    if (json_get_flag(review, "awaits_approval"))
        queue_cancel(transaction, latest, "the review was merged before it was approved");
    store_publish_revision(transaction, latest);
}

/* A commit that was picked from another server has that one's numbers in its trailers. */
void store_land_review(Transaction *transaction, gint64 project_id, const char *key,
                       const char *commit)
{
    g_autoptr(json_t) review = store_read_review(transaction, project_id, key);
    if (review && (!json_get_text(review, "url") || *key == 'D'))
        store_merge_review(transaction, project_id, key, commit);
}
