/* queue_leases.c - a job while a worker holds it. */
#include "server/store/job_kind.h"
#include "server/store/queue_rows.h"

Job queue_find(Transaction *transaction, const Token *token, const char *lease)
{
    return job_fetch(transaction,
                     SQL("SELECT " JOB_COLUMNS " FROM jobs WHERE lease = $1 AND token_id = $2",
                         TEXT(lease), INTEGER(token->id)));
}

/* Steps through the index from one project to the next, however long their queues are. */
#define PROJECTS_WAITING                                                                   \
    "WITH RECURSIVE waiting (project) AS (SELECT CAST(0 AS BIGINT) UNION ALL"              \
    " SELECT (SELECT project_id FROM jobs WHERE state = 'queued' AND project_id > project" \
    "  ORDER BY project_id LIMIT 1) FROM waiting WHERE project IS NOT NULL)"

/* {project, priority}, which is null if the worker fits none of its jobs; those come last. */
static json_t *rank_projects(Transaction *transaction, const Worker *worker, const char *offer)
{
    return query_rows(
        transaction,
        SQL(PROJECTS_WAITING
            " SELECT project, (SELECT priority FROM jobs WHERE state = 'queued'"
            "  AND retry_at IS NULL AND project_id = project AND $2" LIKE_PATTERN
            " ORDER BY priority LIMIT 1) AS priority"
            " FROM waiting WHERE project > 0 AND $1 IN (0, project)"
            " ORDER BY priority NULLS LAST,"
            " (SELECT count(*) FROM jobs WHERE state = 'running' AND project_id = project),"
            " (SELECT max(started_at) FROM jobs WHERE started_at IS NOT NULL"
            "  AND project_id = project) NULLS FIRST, project LIMIT 32",
            INTEGER(worker->token->project_id), TEXT(offer)));
}

Job queue_take(Transaction *transaction, const Worker *worker, const char *lease, int seconds)
{
    g_autofree char *offer = labels_as_offer(worker->offer);
    g_autoptr(json_t) ranking = rank_projects(transaction, worker, offer);

    /* Another worker may be taking a project's only job. */
    Job job = { 0 };
    for (size_t i = 0; job.state == JOB_NONE && i < json_array_size(ranking); i++) {
        const json_t *rank = json_array_get(ranking, i);
        if (json_is_null(json_object_get(rank, "priority")))
            break;

        job = job_fetch(
            transaction,
            SQL("UPDATE jobs SET state = 'running', lease = $1, token_id = $2, worker = $3,"
                " expires_at = $4, started_at = $5, progress = NULL WHERE id ="
                " (SELECT id FROM jobs WHERE state = 'queued' AND project_id = $6"
                "  AND retry_at IS NULL AND $7" LIKE_PATTERN " ORDER BY priority, is_fresh, id"
                "  LIMIT 1 FOR UPDATE SKIP LOCKED)"
                " AND NOT EXISTS (SELECT id FROM jobs WHERE lease = $1) RETURNING " JOB_COLUMNS,
                TEXT(lease), INTEGER(worker->token->id), TEXT(worker->name), FROM_NOW(seconds), NOW,
                INTEGER(json_get_integer(rank, "project")), TEXT(offer)));
    }

    /* Or a review's status would change twice with each try. */
    if (job.state == JOB_RUNNING && !job.outage_since)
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
            " credentials, trusted_branches, reached,"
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
                                " expires_at = NULL, outage_since = NULL WHERE id = $1",
                                INTEGER(job.id)));
    job_show(transaction, job, "queued", "waiting for a worker");
    transaction_announce(transaction, TOPIC_JOB, job.id);
    transaction_announce(transaction, TOPIC_QUEUE);
}

/* It keeps `started_at`, so that a project whose repository hangs does not take every turn. */
void queue_postpone(Transaction *transaction, Job job, int seconds, const char *complaint)
{
    query_send(transaction,
               SQL("UPDATE jobs SET state = 'queued', lease = NULL, token_id = NULL, worker = NULL,"
                   " expires_at = NULL, outage_since = COALESCE(outage_since, $2), retry_at = $3"
                   " WHERE id = $1",
                   INTEGER(job.id), NOW, FROM_NOW(seconds)));
    job_show_wait(transaction, job, complaint);
    transaction_announce(transaction, TOPIC_JOB, job.id);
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
