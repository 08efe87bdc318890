/* queue_leases.c - a job while a worker holds it. */
#include "server/jobs/kinds.h"
#include "server/store/queue_rows.h"

Job queue_find(Transaction *transaction, const Token *token, const char *lease)
{
    return job_fetch(transaction,
                     SQL("SELECT " JOB_COLUMNS " FROM jobs WHERE lease = $1 AND token_id = $2",
                         TEXT(lease), INTEGER(token->id)));
}

/* The next jobs that the worker could take. Their projects take turns, so many are among them. */
#define CANDIDATES                                                           \
    "SELECT id, project_id, priority, turn FROM jobs WHERE state = 'queued'" \
    " AND $5 IN (0, project_id) AND $6" LIKE_PATTERN " ORDER BY priority, turn, id LIMIT 32"

#define LOADS "SELECT project_id, count(*) AS running FROM jobs WHERE state = 'running' GROUP BY 1"

#define RANKED                                                                     \
    "SELECT id, priority, COALESCE(running, 0) AS running, turn FROM (" CANDIDATES \
    ") AS candidates"                                                              \
    " LEFT JOIN (" LOADS ") AS loads USING (project_id) ORDER BY 2, 3, 4, 1"

/* The state is checked again once the row is locked, in a form that no index tempts a plan with. */
#define CHOICE                                                   \
    "SELECT jobs.id FROM (" RANKED ") AS ranked CROSS JOIN jobs" \
    " WHERE jobs.id = ranked.id AND state || '' = 'queued'"      \
    " ORDER BY ranked.priority, running, ranked.turn, ranked.id" \
    " LIMIT 1 FOR UPDATE OF jobs SKIP LOCKED"

Job queue_take(Transaction *transaction, const Worker *worker, const char *lease, int seconds)
{
    g_autofree char *offer = labels_as_offer(worker->labels);
    Job job = job_fetch(
        transaction,
        SQL("UPDATE jobs SET state = 'running', lease = $1, token_id = $2, worker = $3,"
            " expires_at = $4, started_at = $7, progress = NULL WHERE id = (" CHOICE ")"
            " AND NOT EXISTS (SELECT id FROM jobs WHERE lease = $1) RETURNING " JOB_COLUMNS,
            TEXT(lease), INTEGER(worker->token->id), TEXT(worker->name), FROM_NOW(seconds),
            INTEGER(worker->token->project_id), TEXT(offer), NOW));

    if (job.state == JOB_RUNNING)
        job_show(transaction, job, "running", "fetching the repository");
    return job;
}

json_t *queue_describe(Transaction *transaction, Job job)
{
    return query_row(
        transaction,
        SQL("SELECT jobs.id AS job, jobs.kind, jobs.details, revisions.id AS revision,"
            " reviews.key AS review, requested_base AS base, requested_head AS head,"
            " head_ref AS ref, approved, stack,"
            " projects.name AS project, identity AS project_identity, projects.repository,"
            " credentials, trusted_branches,"
            " COALESCE((SELECT rules FROM histories WHERE jobs.priority > 0"
            "           AND histories.project_id = jobs.project_id), recipe) AS recipe FROM jobs"
            " JOIN projects ON projects.id = jobs.project_id"
            " LEFT JOIN revisions ON revisions.id = jobs.revision_id"
            " LEFT JOIN patches ON patches.revision_id = jobs.revision_id"
            " LEFT JOIN reviews ON reviews.id = review_id WHERE jobs.id = $1",
            INTEGER(job.id)));
}

void queue_renew(Transaction *transaction, Job job, int seconds)
{
    query_send(transaction, SQL("UPDATE jobs SET expires_at = $2 WHERE id = $1", INTEGER(job.id),
                                FROM_NOW(seconds)));
}

void queue_give_back(Transaction *transaction, Job job)
{
    query_send(transaction, SQL("UPDATE jobs SET state = 'queued', lease = NULL, token_id = NULL,"
                                " worker = NULL, progress = NULL, started_at = NULL,"
                                " expires_at = NULL WHERE id = $1",
                                INTEGER(job.id)));
    job_show(transaction, job, "queued", "waiting for a worker");
    transaction_announce(transaction, TOPIC_JOB, job.id);
    transaction_announce(transaction, TOPIC_QUEUE);
}

void queue_set_progress(Transaction *transaction, Job job, const char *progress)
{
    query_send(transaction,
               SQL("UPDATE jobs SET progress = $2 WHERE id = $1", INTEGER(job.id), TEXT(progress)));
    job_show(transaction, job, "running", progress);
}

static void end(Transaction *transaction, Job job)
{
    query_send(transaction,
               SQL("UPDATE jobs SET state = 'ended', key = NULL WHERE id = $1", INTEGER(job.id)));
    transaction_announce(transaction, TOPIC_JOB, job.id);
}

bool queue_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    end(transaction, job);
    return !job.kind || job.kind->finish(transaction, job, outcome, error);
}

void queue_fail(Transaction *transaction, Job job, const char *reason, bool is_refusal)
{
    end(transaction, job);
    if (job.kind)
        job.kind->give_up(transaction, job, reason, is_refusal);
}
