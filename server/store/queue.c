#include "server/store/queue.h"

#include "core/report.h"
#include "server/store/query.h"

#define COLUMNS "id, state, project_id, revision_id"

static const char *const state_names[] = {
    [JOB_QUEUED] = "queued",
    [JOB_RUNNING] = "running",
    [JOB_ENDED] = "ended",
    [JOB_CANCELED] = "canceled",
};

static Job job_of_row(const json_t *row)
{
    Job job = {
        .id = json_get_integer(row, "id"),
        .project_id = json_get_integer(row, "project_id"),
        .revision_id = json_get_integer(row, "revision_id"),
    };

    for (JobState state = JOB_QUEUED; state <= JOB_CANCELED; state++)
        if (g_strcmp0(json_get_text(row, "state"), state_names[state]) == 0)
            job.state = state;
    return job;
}

static Job fetch_job(Transaction *transaction, Query query)
{
    g_autoptr(json_t) row = query_row(transaction, query);
    return job_of_row(row);
}

static void announce_queued(Transaction *transaction, gint64 revision_id)
{
    store_set_progress(transaction, revision_id, "queued", "waiting for a worker");
    transaction_announce(transaction, TOPIC_QUEUE);
}

gint64 queue_submit(Transaction *transaction, const Submission *submission)
{
    gint64 id = store_add_revision(transaction, submission);

    g_autofree char *reason = g_strdup_printf(
        "superseded by a newer revision of the review, with id %" G_GINT64_FORMAT, id);
    queue_cancel(transaction, store_find_previous_revision(transaction, id), reason);

    query_run(transaction, SQL("INSERT INTO jobs (project_id, revision_id) VALUES ($1, $2)",
                               INTEGER(submission->project_id), INTEGER(id)));
    announce_queued(transaction, id);
    return id;
}

void queue_cancel(Transaction *transaction, gint64 revision_id, const char *reason)
{
    if (query_run(transaction, SQL("UPDATE jobs SET state = 'canceled'"
                                   " WHERE revision_id = $1 AND state IN ('queued', 'running')",
                                   INTEGER(revision_id))))
        store_end_revision(transaction, revision_id, &(Outcome){ "canceled", .error = reason });
}

Job queue_find(Transaction *transaction, const Token *token, const char *lease)
{
    return fetch_job(transaction,
                     SQL("SELECT " COLUMNS " FROM jobs WHERE lease = $1 AND token_id = $2",
                         TEXT(lease), INTEGER(token->id)));
}

Job queue_take(Transaction *transaction, const Token *token, const char *lease, int seconds)
{
    Job job = fetch_job(
        transaction,
        SQL("UPDATE jobs SET state = 'running', lease = $1, token_id = $2, expires_at = $3"
            " WHERE id = (SELECT id FROM jobs WHERE state = 'queued' AND $4 IN (0, project_id)"
            "             ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)"
            " AND NOT EXISTS (SELECT id FROM jobs WHERE lease = $1) RETURNING " COLUMNS,
            TEXT(lease), INTEGER(token->id), FROM_NOW(seconds), INTEGER(token->project_id)));

    if (job.state == JOB_RUNNING)
        store_set_progress(transaction, job.revision_id, "running", "fetching the repository");
    return job;
}

json_t *queue_describe(Transaction *transaction, Job job)
{
    return query_row(
        transaction,
        SQL("SELECT revisions.id AS revision, key AS review, requested_base AS base,"
            " requested_head AS head, name AS project, identity AS project_identity, repository,"
            " credentials, trusted_branches, recipe FROM revisions"
            " JOIN reviews ON reviews.id = review_id"
            " JOIN projects ON projects.id = revisions.project_id WHERE revisions.id = $1",
            INTEGER(job.revision_id)));
}

void queue_renew(Transaction *transaction, Job job, int seconds)
{
    query_run(transaction, SQL("UPDATE jobs SET expires_at = $2 WHERE id = $1", INTEGER(job.id),
                               FROM_NOW(seconds)));
}

void queue_give_back(Transaction *transaction, Job job)
{
    query_run(transaction, SQL("UPDATE jobs SET state = 'queued', lease = NULL, token_id = NULL,"
                               " expires_at = NULL WHERE id = $1",
                               INTEGER(job.id)));
    announce_queued(transaction, job.revision_id);
}

void queue_finish(Transaction *transaction, Job job, const Outcome *outcome)
{
    query_run(transaction, SQL("UPDATE jobs SET state = 'ended' WHERE id = $1", INTEGER(job.id)));
    store_end_revision(transaction, job.revision_id, outcome);
}

static void lose_attempt(Transaction *transaction, Job job)
{
    queue_give_back(transaction, job);

    gint64 lost = query_integer(transaction, SQL("UPDATE jobs SET lost_attempts = lost_attempts + 1"
                                                 " WHERE id = $1 RETURNING lost_attempts",
                                                 INTEGER(job.id)));
    if (lost < MAX_LOST_ATTEMPTS)
        return;

    g_autoptr(json_t) report = report_new_unmeasured(
        "the job was lost " G_STRINGIFY(MAX_LOST_ATTEMPTS) " times: each worker that took it "
                                                           "crashed or stopped answering");
    queue_finish(transaction, job, &(Outcome){ "done", .report = report });
}

static void lose_attempts(Transaction *transaction, Query query)
{
    g_autoptr(json_t) rows = query_rows(transaction, query);
    for (size_t i = 0; i < json_array_size(rows); i++)
        lose_attempt(transaction, job_of_row(json_array_get(rows, i)));
}

void queue_reclaim_expired(Transaction *transaction)
{
    lose_attempts(transaction, SQL("SELECT " COLUMNS " FROM jobs WHERE state = 'running'"
                                   " AND expires_at < $1 FOR UPDATE SKIP LOCKED",
                                   NOW));
}

void queue_recover(Transaction *transaction, const char *server, int lease_seconds)
{
    lose_attempts(transaction, SQL("SELECT " COLUMNS " FROM jobs WHERE state = 'running'"
                                   " AND token_id = (SELECT id FROM tokens WHERE server = $1)",
                                   TEXT(server)));
    query_run(transaction, SQL("UPDATE jobs SET expires_at = $1 WHERE state = 'running'",
                               FROM_NOW(lease_seconds)));
}
