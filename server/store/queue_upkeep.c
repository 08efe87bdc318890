#include "server/store/queue_upkeep.h"

#include "core/labels.h"
#include "server/store/fleet.h"
#include "server/store/queue_rows.h"

#define KEPT_SECONDS (7 * 24 * 3600)

/* In seconds: for an idle worker to take a review, and for one that was stopped to come back. */
#define IDLE_GRACE 0.3
#define STOPPING_GRACE 10

/* Of the workers that could take the job, had they not left: `since` is a parameter. */
#define ANY_WORKER_SEEN(since)                                                      \
    "EXISTS (SELECT workers.id FROM workers WHERE seen_at > " since " AND scope IN" \
    " (0, jobs.project_id) AND offer" LIKE_PATTERN

#define FROM_READY " FROM jobs WHERE state = 'queued' AND retry_at IS NULL"
#define QUEUED_WITH_LABELS FROM_READY " AND label_pattern <> '%'"

static json_t *find_expired(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    return query_rows(transaction, SQL("SELECT " JOB_COLUMNS " FROM jobs WHERE state = 'running'"
                                       " AND expires_at < $1 LIMIT 100",
                                       NOW));
}

static void lose_attempt(Transaction *transaction, const json_t *row,
                         Patience patience G_GNUC_UNUSED)
{
    Job job = job_of_row(row);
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

static json_t *find_due(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    return query_rows(transaction, SQL("SELECT id FROM jobs WHERE state = 'queued'"
                                       " AND progress IS NOT NULL AND retry_at < $1 LIMIT 100",
                                       NOW));
}

static void make_ready(Transaction *transaction, const json_t *row, Patience patience G_GNUC_UNUSED)
{
    query_send(transaction, SQL("UPDATE jobs SET retry_at = NULL, progress = NULL WHERE id = $1",
                                INTEGER(json_get_integer(row, "id"))));
    transaction_announce(transaction, TOPIC_QUEUE);
}

/* One at a time, so that two jobs do not stop for one review: the least urgent, with least done.
 * None stops for a review that may only find its repository out of reach again. */
static json_t *find_in_the_way(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    return query_rows(
        transaction,
        SQL("SELECT * FROM (SELECT busy.id, busy.state, busy.kind, busy.project_id,"
            "  busy.revision_id, busy.priority, busy.started_at,"
            "  (SELECT jobs.id FROM jobs WHERE jobs.state = 'queued' AND jobs.priority = 0"
            "   AND jobs.created_at < $1 AND (jobs.room_made_at IS NULL OR jobs.room_made_at < $2)"
            "   AND jobs.outage_since IS NULL"
            "   AND scope IN (0, jobs.project_id) AND offer" LIKE_PATTERN " LIMIT 1) AS review"
            "  FROM jobs AS busy JOIN workers ON workers.token_id = busy.token_id"
            "  AND workers.name = busy.worker WHERE busy.state = 'running' AND busy.priority > 0"
            "  AND workers.state = 'ready') AS pairs"
            " WHERE review IS NOT NULL ORDER BY priority DESC, started_at DESC LIMIT 1",
            FROM_NOW(-IDLE_GRACE), FROM_NOW(-STOPPING_GRACE)));
}

static void make_room(Transaction *transaction, const json_t *row, Patience patience G_GNUC_UNUSED)
{
    queue_give_back(transaction, job_of_row(row));
    query_send(transaction, SQL("UPDATE jobs SET room_made_at = $2 WHERE id = $1",
                                INTEGER(json_get_integer(row, "review")), NOW));
}

/* Workers are searched once for all the jobs that ask for the same. */
#define NEEDS                                                                         \
    "WITH needs AS MATERIALIZED (SELECT project_id, label_pattern, " ANY_WORKER_SEEN( \
        "$1") " AND workers.state = 'ready') AS is_met"                               \
              " FROM (SELECT DISTINCT project_id, label_pattern" QUEUED_WITH_LABELS ") AS jobs)"

/* A job that is ready has a progress only while no worker fits it. */
static json_t *find_misdescribed(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    return query_rows(transaction,
                      SQL(NEEDS " SELECT " JOB_COLUMNS ", labels, progress" QUEUED_WITH_LABELS
                                " AND (progress IS NOT NULL) = (SELECT is_met FROM needs"
                                "  WHERE needs.project_id = jobs.project_id"
                                "  AND needs.label_pattern = jobs.label_pattern) LIMIT 100",
                          FROM_NOW(-WORKER_SILENCE_SECONDS)));
}

#define HAS_WORKER ANY_WORKER_SEEN("$1") " AND workers.state = 'ready')"
#define QUEUED_FOR_ANY \
    "SELECT " JOB_COLUMNS ", labels, progress" FROM_READY " AND label_pattern = '%'"

/* One worker for all projects spares the search. */
static json_t *find_unattended(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    if (fleet_has_worker(transaction, 0, NULL))
        return json_array();
    return query_rows(transaction,
                      SQL(QUEUED_FOR_ANY
                          " AND priority = 0 AND progress IS NULL AND NOT " HAS_WORKER " LIMIT 100",
                          FROM_NOW(-WORKER_SILENCE_SECONDS)));
}

static json_t *find_attended_again(Transaction *transaction, Patience patience G_GNUC_UNUSED)
{
    return query_rows(transaction,
                      SQL(QUEUED_FOR_ANY " AND progress IS NOT NULL AND " HAS_WORKER " LIMIT 100",
                          FROM_NOW(-WORKER_SILENCE_SECONDS)));
}

static void describe_wait(Transaction *transaction, const json_t *row,
                          Patience patience G_GNUC_UNUSED)
{
    g_autofree char *labels = labels_print(json_object_get(row, "labels"));
    g_autofree char *complaint =
        *labels ? g_strconcat("no worker has the labels ", labels, NULL) : g_strdup(NO_WORKER);
    job_show_wait(transaction, job_of_row(row), json_get_text(row, "progress") ? NULL : complaint);
}

static json_t *find_hopeless(Transaction *transaction, Patience patience)
{
    if (!patience.has_listened)
        return json_array();

    return query_rows(transaction,
                      SQL("SELECT " JOB_COLUMNS ", labels" QUEUED_WITH_LABELS " AND created_at < $1"
                          " AND progress IS NOT NULL AND NOT " ANY_WORKER_SEEN("$1") ") LIMIT 100",
                          FROM_NOW(-patience.label_seconds)));
}

static void give_up(Transaction *transaction, const json_t *row, Patience patience)
{
    g_autofree char *labels = labels_print(json_object_get(row, "labels"));
    g_autofree char *reason = g_strdup_printf(
        "no worker with the labels %s came within %d seconds; start one with --label", labels,
        patience.label_seconds);
    queue_fail(transaction, job_of_row(row), reason, false);
}

const Chore queue_chores[] = {
    { find_expired, lose_attempt }, /* Earlier ones go first. */
    { find_due, make_ready },
    { find_in_the_way, make_room },
    { find_misdescribed, describe_wait },
    { find_unattended, describe_wait },
    { find_attended_again, describe_wait },
    { find_hopeless, give_up },
    { 0 },
};

void queue_reclaim_built_in(Transaction *transaction, const char *server)
{
    g_autoptr(json_t) rows =
        query_rows(transaction, SQL("SELECT " JOB_COLUMNS " FROM jobs WHERE state = 'running'"
                                    " AND token_id = (SELECT id FROM tokens WHERE server = $1)",
                                    TEXT(server)));
    for (size_t i = 0; i < json_array_size(rows); i++)
        lose_attempt(transaction, json_array_get(rows, i), (Patience){ 0 });

    query_send(transaction, SQL("UPDATE workers SET state = 'gone'"
                                " WHERE token_id = (SELECT id FROM tokens WHERE server = $1)",
                                TEXT(server)));
}

void queue_extend_leases(Transaction *transaction, int lease_seconds)
{
    query_send(transaction, SQL("UPDATE jobs SET expires_at = $1 WHERE state = 'running'",
                                FROM_NOW(lease_seconds)));
}

/* A revision's own job stays, since it knows what to run again. */
void queue_forget_old(Transaction *transaction)
{
    query_send(transaction, SQL("DELETE FROM jobs WHERE kind <> $1 AND created_at < $2"
                                " AND state IN ('ended', 'canceled') AND NOT EXISTS (SELECT id"
                                " FROM revisions WHERE id = revision_id AND ended_at IS NULL)",
                                TEXT(KIND_REVISION), FROM_NOW(-KEPT_SECONDS)));
    query_send(transaction, SQL("DELETE FROM workers WHERE seen_at < $1", FROM_NOW(-KEPT_SECONDS)));
}
