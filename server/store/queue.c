#include "server/store/queue.h"

#include "core/labels.h"
#include "server/jobs/kinds.h"
#include "server/store/query.h"

#define COLUMNS "id, state, kind, project_id, revision_id"

static const char *const state_names[] = {
    [JOB_HELD] = "held",   [JOB_QUEUED] = "queued",     [JOB_RUNNING] = "running",
    [JOB_ENDED] = "ended", [JOB_CANCELED] = "canceled",
};

static Job job_of_row(const json_t *row)
{
    Job job = {
        .kind = job_kind_find(json_get_text(row, "kind")),
        .id = json_get_integer(row, "id"),
        .project_id = json_get_integer(row, "project_id"),
        .revision_id = json_get_integer(row, "revision_id"),
    };

    for (JobState state = JOB_HELD; state <= JOB_CANCELED; state++)
        if (g_strcmp0(json_get_text(row, "state"), state_names[state]) == 0)
            job.state = state;
    return job;
}

static Job fetch_job(Transaction *transaction, Query query)
{
    g_autoptr(json_t) row = query_row(transaction, query);
    return job_of_row(row);
}

/* Matches a worker's sorted labels, each between two spaces, if they include these. */
static char *pattern_of(const json_t *labels)
{
    g_autoptr(json_t) sorted = labels_join(labels, NULL);

    GString *pattern = g_string_new("%");
    for (size_t i = 0; i < json_array_size(sorted); i++)
        g_string_append_printf(pattern, " %s %%", json_string_value(json_array_get(sorted, i)));
    g_string_replace(pattern, "_", "!_", 0);
    return g_string_free(pattern, FALSE);
}

/* A job comes one turn after its project's last, or else joins the turn that is under way. */
#define NEXT_TURN(project, priority)                                               \
    "COALESCE((SELECT max(turn) + 1 FROM jobs AS own WHERE own.state = 'queued'"   \
    "          AND own.project_id = " project " AND own.priority = " priority ")," \
    "         (SELECT min(turn) FROM jobs AS others WHERE others.state = 'queued'" \
    "          AND others.priority = " priority "), 0)"

gint64 queue_add(Transaction *transaction, const NewJob *job)
{
    g_autoptr(json_t) no_details = json_object();
    g_autoptr(json_t) no_labels = json_array();
    g_autofree char *pattern = pattern_of(job->labels);

    gint64 id = query_integer(
        transaction,
        SQL("INSERT INTO jobs (project_id, priority, revision_id, kind, key, details, labels,"
            " label_pattern, state, created_at, turn)"
            " VALUES ($1, $2, NULLIF($3, 0), $4, $5, $6, $7, $8, $9, $10, " NEXT_TURN(
                "$1", "$2") ")"
                            " ON CONFLICT DO NOTHING RETURNING id",
            INTEGER(job->project_id), INTEGER(job->priority), INTEGER(job->revision_id),
            TEXT(job->kind), TEXT(job->key), JSON(job->details ? job->details : no_details),
            JSON(job->labels ? job->labels : no_labels), TEXT(pattern),
            TEXT(state_names[job->is_held ? JOB_HELD : JOB_QUEUED]), NOW));

    if (id && !job->is_held)
        transaction_announce(transaction, TOPIC_QUEUE);
    return id;
}

json_t *queue_details(Transaction *transaction, Job job)
{
    g_autoptr(json_t) row =
        query_row(transaction, SQL("SELECT details FROM jobs WHERE id = $1", INTEGER(job.id)));
    return json_incref(json_object_get(row, "details"));
}

/* A revision shows what its own job is doing. */
static void show(Transaction *transaction, Job job, const char *state, const char *progress)
{
    if (job.kind == job_kind_find(KIND_REVISION))
        store_set_progress(transaction, job.revision_id, state, progress);
}

gint64 queue_submit(Transaction *transaction, const Submission *submission)
{
    gint64 id = store_add_revision(transaction, submission);

    g_autofree char *reason = g_strdup_printf(
        "superseded by a newer revision of the review, with id %" G_GINT64_FORMAT, id);
    queue_cancel(transaction, store_find_previous_revision(transaction, id), reason);

    g_autoptr(json_t) details = json_pack("{s:O*}", "groups", submission->groups);
    Priority priority = submission->is_background ? PRIORITY_HISTORY : PRIORITY_REVIEW;
    queue_add(transaction, &(NewJob){ KIND_REVISION, submission->project_id, id, priority,
                                      .details = details, .is_held = submission->is_held });
    store_set_progress(transaction, id, "queued",
                       submission->is_held ? "awaiting approval" : "waiting for a worker");
    return id;
}

bool queue_release(Transaction *transaction, gint64 revision_id)
{
    Job job = fetch_job(
        transaction,
        SQL("UPDATE jobs SET state = 'queued', created_at = $2,"
            " turn = " NEXT_TURN(
                "jobs.project_id",
                "jobs.priority") " WHERE revision_id = $1 AND state = 'held' RETURNING " COLUMNS,
            INTEGER(revision_id), NOW));
    if (job.state == JOB_NONE)
        return false;

    show(transaction, job, "queued", "waiting for a worker");
    transaction_announce(transaction, TOPIC_QUEUE);
    return true;
}

json_t *queue_groups(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) row =
        query_row(transaction, SQL("SELECT details FROM jobs WHERE revision_id = $1 AND kind = $2",
                                   INTEGER(revision_id), TEXT(KIND_REVISION)));
    return json_incref(json_object_get(json_object_get(row, "details"), "groups"));
}

#define CANCEL(which)                                             \
    "UPDATE jobs SET state = 'canceled', key = NULL WHERE " which \
    " AND state IN ('held', 'queued', 'running') RETURNING id"

/* Returns whether there was any. */
static bool cancel_jobs(Transaction *transaction, Query query)
{
    g_autoptr(json_t) rows = query_rows(transaction, query);
    for (size_t i = 0; i < json_array_size(rows); i++)
        transaction_announce(transaction, TOPIC_JOB, job_of_row(json_array_get(rows, i)).id);
    return json_array_size(rows) > 0;
}

void queue_cancel(Transaction *transaction, gint64 revision_id, const char *reason)
{
    if (revision_id &&
        cancel_jobs(transaction, SQL(CANCEL("revision_id = $1"), INTEGER(revision_id))))
        store_end_revision(transaction, revision_id, &(Outcome){ "canceled", .error = reason });
}

void queue_cancel_key(Transaction *transaction, gint64 project_id, const char *kind,
                      const char *key)
{
    cancel_jobs(transaction, SQL(CANCEL("project_id = $1 AND kind = $2 AND key = $3"),
                                 INTEGER(project_id), TEXT(kind), TEXT(key)));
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
        SQL("UPDATE jobs SET state = 'running', lease = $1, token_id = $2, expires_at = $3,"
            " started_at = $5"
            " WHERE id = (SELECT id FROM jobs WHERE state = 'queued' AND $4 IN (0, project_id)"
            "             ORDER BY priority, turn, id LIMIT 1 FOR UPDATE SKIP LOCKED)"
            " AND NOT EXISTS (SELECT id FROM jobs WHERE lease = $1) RETURNING " COLUMNS,
            TEXT(lease), INTEGER(token->id), FROM_NOW(seconds), INTEGER(token->project_id), NOW));

    if (job.state == JOB_RUNNING)
        show(transaction, job, "running", "fetching the repository");
    return job;
}

json_t *queue_describe(Transaction *transaction, Job job)
{
    return query_row(
        transaction,
        SQL("SELECT jobs.id AS job, jobs.kind, jobs.details, revisions.id AS revision,"
            " reviews.key AS review, requested_base AS base, requested_head AS head,"
            " head_ref AS ref, approved,"
            " projects.name AS project, identity AS project_identity, projects.repository,"
            " credentials, trusted_branches, recipe FROM jobs"
            " JOIN projects ON projects.id = jobs.project_id"
            " LEFT JOIN revisions ON revisions.id = jobs.revision_id"
            " LEFT JOIN reviews ON reviews.id = review_id WHERE jobs.id = $1",
            INTEGER(job.id)));
}

void queue_renew(Transaction *transaction, Job job, int seconds)
{
    query_run(transaction, SQL("UPDATE jobs SET expires_at = $2 WHERE id = $1", INTEGER(job.id),
                               FROM_NOW(seconds)));
}

void queue_give_back(Transaction *transaction, Job job)
{
    query_send(transaction, SQL("UPDATE jobs SET state = 'queued', lease = NULL, token_id = NULL,"
                                " worker = NULL, progress = NULL, started_at = NULL,"
                                " expires_at = NULL WHERE id = $1",
                                INTEGER(job.id)));
    show(transaction, job, "queued", "waiting for a worker");
    transaction_announce(transaction, TOPIC_JOB, job.id);
    transaction_announce(transaction, TOPIC_QUEUE);
}

void queue_set_progress(Transaction *transaction, Job job, const char *progress)
{
    query_send(transaction,
               SQL("UPDATE jobs SET progress = $2 WHERE id = $1", INTEGER(job.id), TEXT(progress)));
    show(transaction, job, "running", progress);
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

static void lose_attempt(Transaction *transaction, Job job)
{
    queue_give_back(transaction, job);

    gint64 lost = query_integer(transaction, SQL("UPDATE jobs SET lost_attempts = lost_attempts + 1"
                                                 " WHERE id = $1 RETURNING lost_attempts",
                                                 INTEGER(job.id)));
    if (lost < MAX_LOST_ATTEMPTS)
        return;

    g_autofree char *reason = g_strdup_printf(
        "the job was lost %d times: each worker that took it crashed or stopped answering",
        MAX_LOST_ATTEMPTS);
    queue_fail(transaction, job, reason, false);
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
