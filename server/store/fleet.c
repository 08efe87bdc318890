#include "server/store/fleet.h"

#include "server/store/queue_rows.h"

#define OF_JOB "(token_id, name) = (SELECT token_id, worker FROM jobs WHERE id = $1)"

#define ITS_JOB \
    "jobs.state = 'running' AND jobs.token_id = workers.token_id AND worker = workers.name"

void fleet_note_worker(Transaction *transaction, const Worker *worker)
{
    g_autofree char *offer = labels_as_offer(worker->offer);

    /* A busy worker asks often, and need not be written down each time. */
    query_send(
        transaction,
        SQL("INSERT INTO workers (token_id, name, scope, labels, offer, state, seen_at)"
            " SELECT $1, $2, $3, $4, $5, 'ready', $6 WHERE NOT EXISTS (SELECT id FROM workers"
            "  WHERE token_id = $1 AND name = $2 AND offer = $5 AND state = 'ready'"
            "  AND seen_at > $7) ON CONFLICT (token_id, name) DO UPDATE"
            " SET labels = $4, offer = $5, state = 'ready', seen_at = $6",
            INTEGER(worker->token->id), TEXT(worker->name), INTEGER(worker->token->project_id),
            JSON(worker->labels), TEXT(offer), NOW, FROM_NOW(-1)));
}

void fleet_note_renewal(Transaction *transaction, Job job, bool is_draining)
{
    query_send(transaction, SQL("UPDATE workers SET state = $2, seen_at = $3 WHERE " OF_JOB,
                                INTEGER(job.id), TEXT(is_draining ? "draining" : "ready"), NOW));
}

void fleet_note_leaving(Transaction *transaction, const Token *token, const char *name)
{
    query_send(transaction,
               SQL("UPDATE workers SET state = 'gone' WHERE token_id = $1 AND name = $2",
                   INTEGER(token->id), TEXT(name)));
}

bool fleet_has_worker(Transaction *transaction, gint64 project_id, const json_t *labels)
{
    g_autofree char *pattern = labels_as_pattern(labels);

    return query_integer(
        transaction, SQL("SELECT id FROM workers WHERE state = 'ready' AND seen_at > $1"
                         " AND scope IN (0, $2) AND offer LIKE $3 ESCAPE '!' LIMIT 1",
                         FROM_NOW(-WORKER_SILENCE_SECONDS), INTEGER(project_id), TEXT(pattern)));
}

gint64 fleet_count_idle(Transaction *transaction, gint64 project_id, const json_t *labels)
{
    g_autofree char *pattern = labels_as_pattern(labels);

    return query_integer(
        transaction, SQL("SELECT count(*) FROM workers WHERE state = 'ready' AND seen_at > $1"
                         " AND scope IN (0, $2) AND offer LIKE $3 ESCAPE '!'"
                         " AND NOT EXISTS (SELECT jobs.id FROM jobs WHERE " ITS_JOB ")",
                         FROM_NOW(-WORKER_SILENCE_SECONDS), INTEGER(project_id), TEXT(pattern)));
}

json_t *fleet_list_workers(Transaction *transaction, Sight sight, Page page)
{
    return query_rows(
        transaction,
        SQL("SELECT workers.id, workers.name, labels, projects.name AS project,"
            " CASE WHEN state = 'draining' THEN state WHEN EXISTS (SELECT jobs.id FROM jobs"
            "  WHERE " ITS_JOB ") THEN 'busy' ELSE 'idle' END AS state,"
            " (SELECT min(jobs.id) FROM jobs WHERE " ITS_JOB " AND ($1 OR project_id = $2)) AS job,"
            " seen_at FROM workers LEFT JOIN projects ON projects.id = scope"
            " WHERE state <> 'gone' AND seen_at > $3 AND ($1 OR scope IN (0, $2))"
            " AND workers.id < $4 ORDER BY workers.id DESC LIMIT $5",
            FLAG(sight.sees_all), INTEGER(sight.project_id), FROM_NOW(-WORKER_SILENCE_SECONDS),
            INTEGER(page.before), INTEGER(page.limit)));
}

json_t *fleet_list_jobs(Transaction *transaction, Sight sight, const char *project,
                        const char *state, Page page)
{
    return query_rows(
        transaction,
        SQL("SELECT jobs.id, projects.name AS project, kind, jobs.key, revision_id AS revision,"
            " reviews.key AS review, revisions.title, jobs.state,"
            " CASE priority WHEN 0 THEN 'review' WHEN 1 THEN 'history' ELSE 'backfill' END"
            " AS priority, labels, CASE WHEN $1 OR projects.id = $2 THEN worker END AS worker,"
            " jobs.progress, jobs.created_at, started_at"
            " FROM jobs JOIN projects ON projects.id = jobs.project_id"
            " LEFT JOIN revisions ON revisions.id = revision_id"
            " LEFT JOIN reviews ON reviews.id = review_id"
            " WHERE jobs.state IN ('held', 'queued', 'running')"
            " AND (public OR $1 OR projects.id = $2) AND projects.name = COALESCE($3, "
            "projects.name)"
            " AND jobs.state = COALESCE($4, jobs.state) AND jobs.id < $5"
            " ORDER BY jobs.id DESC LIMIT $6",
            FLAG(sight.sees_all), INTEGER(sight.project_id), TEXT(project), TEXT(state),
            INTEGER(page.before), INTEGER(page.limit)));
}
