#include "server/store/revisions.h"

#include "core/hash.h"
#include "core/protocol.h"
#include "server/store/hooks.h"
#include "server/store/logs.h"
#include "server/store/query.h"
#include "server/store/review_systems.h"

#define SELECT_REVISIONS                                                                    \
    "SELECT revisions.id, name AS project, key AS review, number, revisions.title, state,"  \
    " step, progress, requested_base, requested_head, base, head, tree, verdict, error,"    \
    " accepted, awaits_approval,"                                                           \
    " revisions.created_at, ended_at FROM revisions JOIN reviews ON reviews.id = review_id" \
    " JOIN projects ON projects.id = revisions.project_id"

/* The commit behind a branch's name is known only when a worker has found it. */
static const char *find_receiver(const Submission *submission)
{
    bool is_commit = hash_is_whole(submission->head);
    return !submission->receiver && is_commit ? submission->head : submission->receiver;
}

#define FILTERED                                                                          \
    " AND revisions.id < $2 AND ($4 IS NULL OR revisions.state = $4)"                     \
    " AND ($5 IS NULL OR verdict = $5) AND ($6 IS NULL OR head LIKE lower($6) || '%' OR " \
    "lower(requested_head) LIKE lower($6) || '%')"                                        \
    " AND revisions.created_at >= $7"

#define FILTER(filter, page)                                                                       \
    INTEGER((page).before), INTEGER((page).limit), TEXT((filter)->state), TEXT((filter)->verdict), \
        TEXT((filter)->commit), AT((filter)->since)

gint64 store_add_revision(Transaction *transaction, const Submission *submission)
{
    gint64 review_id = query_integer(
        transaction,
        SQL("INSERT INTO reviews (project_id, key, title, revisions, created_at)"
            " VALUES ($1, $2, $3, 1, $4) ON CONFLICT (project_id, key) DO UPDATE"
            " SET revisions = reviews.revisions + 1, title = COALESCE($3, reviews.title)"
            " RETURNING id",
            INTEGER(submission->project_id), TEXT(submission->review), TEXT(submission->title),
            NOW));

    gint64 id = query_integer(
        transaction,
        SQL("INSERT INTO revisions"
            " (project_id, review_id, number, title, requested_base, requested_head, created_at,"
            " receiver, head_ref, approved, awaits_approval)"
            " SELECT project_id, id, revisions, $2, $3, $4, $5, $6, $7, $8, $9 FROM reviews"
            " WHERE id = $1 RETURNING id",
            INTEGER(review_id), TEXT(submission->title), TEXT(submission->base),
            TEXT(submission->head), NOW, TEXT(find_receiver(submission)), TEXT(submission->ref),
            FLAG(submission->is_approved), FLAG(submission->is_held)));

    if (submission->patch)
        query_run(transaction,
                  SQL("INSERT INTO patches (revision_id, content, stack) VALUES ($1, $2, $3)",
                      INTEGER(id), BYTES(submission->patch), JSON(submission->stack)));
    return id;
}

gint64 store_find_previous_revision(Transaction *transaction, gint64 id)
{
    return query_integer(transaction,
                         SQL("SELECT older.id FROM revisions AS newer JOIN revisions AS older"
                             " ON older.review_id = newer.review_id"
                             " AND older.number = newer.number - 1 WHERE newer.id = $1",
                             INTEGER(id)));
}

void store_set_progress(Transaction *transaction, gint64 id, const char *state,
                        const char *progress)
{
    if (query_run(transaction,
                  SQL("UPDATE revisions SET pending_since = $3 WHERE id = $1"
                      " AND (state <> $2 OR pending_since IS NULL"
                      " OR (COALESCE(progress, '') LIKE '%" AWAITS_RETRY "%') <> $4)",
                      INTEGER(id), TEXT(state), NOW, FLAG(progress_outage(progress) != NULL))))
        store_publish_revision(transaction, id);

    query_run(transaction,
              SQL("UPDATE revisions SET state = $2, progress = $3, step = step + 1 WHERE id = $1",
                  INTEGER(id), TEXT(state), TEXT(progress)));
    transaction_announce(transaction, TOPIC_STEP, id);
}

void store_set_sides(Transaction *transaction, gint64 id, const char *base, const char *head,
                     const char *tree, const char *title)
{
    query_run(transaction, SQL("UPDATE revisions SET base = $2, head = $3, tree = $4,"
                               " title = COALESCE(title, $5), step = step + 1 WHERE id = $1",
                               INTEGER(id), TEXT(base), TEXT(head), TEXT(tree), TEXT(title)));
    query_run(transaction, SQL("UPDATE reviews SET title = COALESCE($2, title)"
                               " WHERE id = (SELECT review_id FROM revisions WHERE id = $1)"
                               " AND review_url IS NULL",
                               INTEGER(id), TEXT(title)));
    if (head && query_run(transaction, SQL("UPDATE revisions SET receiver = $2"
                                           " WHERE id = $1 AND receiver IS NULL",
                                           INTEGER(id), TEXT(head))))
        store_publish_revision(transaction, id);
    transaction_announce(transaction, TOPIC_STEP, id);
}

void store_end_revision(Transaction *transaction, gint64 id, const Outcome *outcome)
{
    query_run(transaction,
              SQL("UPDATE revisions SET state = $2, verdict = $3, error = $4, ended_at = $5,"
                  " progress = NULL, awaits_approval = FALSE, step = step + 1 WHERE id = $1",
                  INTEGER(id), TEXT(outcome->state),
                  TEXT(json_get_text(outcome->report, "verdict")), TEXT(outcome->error), NOW));

    if (outcome->report)
        query_run(transaction,
                  SQL("INSERT INTO reports (revision_id, document) VALUES ($1, $2)", INTEGER(id),
                      outcome->written ? JSON_TEXT(outcome->written) : JSON(outcome->report)));
    if (outcome->report)
        store_tell_hooks(transaction, id);

    store_publish_revision(transaction, id);
    transaction_announce(transaction, TOPIC_STEP, id);
    transaction_announce(transaction, TOPIC_LOG, id);
    transaction_announce(transaction, TOPIC_END, id);
}

gint64 store_find_previous_report(Transaction *transaction, gint64 id)
{
    return query_integer(transaction,
                         SQL("SELECT older.id FROM revisions AS newer JOIN revisions AS older"
                             " ON older.review_id = newer.review_id AND older.number < newer.number"
                             " WHERE newer.id = $1 AND older.state = 'done'"
                             " ORDER BY older.number DESC LIMIT 1",
                             INTEGER(id)));
}

json_t *store_read_origin(Transaction *transaction, gint64 id)
{
    return query_row(transaction,
                     SQL("SELECT receiver, approved FROM revisions WHERE id = $1", INTEGER(id)));
}

json_t *store_read_revision(Transaction *transaction, gint64 id)
{
    return query_row(transaction, SQL(SELECT_REVISIONS " WHERE revisions.id = $1", INTEGER(id)));
}

GBytes *store_read_patch(Transaction *transaction, gint64 revision_id)
{
    return query_bytes(transaction, SQL("SELECT content FROM patches WHERE revision_id = $1",
                                        INTEGER(revision_id)));
}

GBytes *store_read_report(Transaction *transaction, gint64 revision_id)
{
    return query_bytes(transaction, SQL("SELECT document FROM reports WHERE revision_id = $1",
                                        INTEGER(revision_id)));
}

json_t *store_list_uploaded_on(Transaction *transaction, gint64 project_id, const char *base)
{
    return query_rows(
        transaction,
        SQL("SELECT key AS review, recent.title, head, verdict FROM"
            " (SELECT review_id, number, title, base, head, verdict, pending_since FROM revisions"
            "  WHERE project_id = $1 ORDER BY id DESC LIMIT 1000) AS recent"
            " JOIN reviews ON reviews.id = review_id AND reviews.revisions = number"
            " WHERE pending_since IS NULL AND base = substr($2, 1, length(base))"
            " AND review_state = 'open' ORDER BY reviews.id",
            INTEGER(project_id), TEXT(base)));
}

#define LIST(condition)                                                                       \
    SQL(SELECT_REVISIONS " WHERE " condition FILTERED " ORDER BY revisions.id DESC LIMIT $3", \
        INTEGER(project_id), FILTER(filter, page))

#define OF_PROJECT "revisions.project_id = $1"
#define OF_COMMIT                                                              \
    "revisions.id IN (SELECT id FROM revisions WHERE project_id = $1"          \
    "  AND head >= $6 AND head < $6 || 'g' UNION ALL SELECT id FROM revisions" \
    "  WHERE project_id = $1 AND requested_head IS NOT NULL"                   \
    "  AND lower(requested_head) >= $6 AND lower(requested_head) < $6 || '~')"

json_t *store_list_revisions(Transaction *transaction, gint64 project_id,
                             const RevisionFilter *filter, Page page)
{
    if (filter->review)
        return query_rows(
            transaction, SQL(SELECT_REVISIONS " WHERE reviews.project_id = $1 AND key = $8" FILTERED
                                              " ORDER BY number DESC LIMIT $3",
                             INTEGER(project_id), FILTER(filter, page), TEXT(filter->review)));

    /* A condition that may be absent uses no index, so the narrowest is said once more. */
    if (filter->commit)
        return query_rows(transaction, LIST(OF_COMMIT));
    if (filter->verdict)
        return query_rows(transaction, LIST(OF_PROJECT " AND verdict = $5"));
    if (filter->state)
        return query_rows(transaction, LIST(OF_PROJECT " AND revisions.state = $4"));
    return query_rows(transaction, LIST(OF_PROJECT));
}
