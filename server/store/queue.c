#include "server/store/queue.h"

#include "server/store/fleet.h"
#include "server/store/job_kind.h"
#include "server/store/queue_rows.h"

gint64 queue_add(Transaction *transaction, const NewJob *job)
{
    g_autoptr(json_t) no_details = json_object();
    g_autoptr(json_t) no_labels = json_array();
    g_autofree char *pattern = labels_as_pattern(job->labels);

    gint64 id = query_integer(
        transaction,
        SQL("INSERT INTO jobs (project_id, priority, revision_id, kind, key, details, labels,"
            " label_pattern, state, created_at, is_fresh)"
            " VALUES ($1, $2, NULLIF($3, 0), $4, $5, $6, $7, $8, $9, $10, $11)"
            " ON CONFLICT DO NOTHING RETURNING id",
            INTEGER(job->project_id), INTEGER(job->priority), INTEGER(job->revision_id),
            TEXT(job->kind), TEXT(job->key), JSON(job->details ? job->details : no_details),
            JSON(job->labels ? job->labels : no_labels), TEXT(pattern),
            TEXT(job->is_held ? "held" : "queued"), NOW, FLAG(!job->is_sequel)));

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

Priority queue_priority(Transaction *transaction, Job job)
{
    return query_integer(transaction,
                         SQL("SELECT priority FROM jobs WHERE id = $1", INTEGER(job.id)));
}

static void show_first_wait(Transaction *transaction, Job job)
{
    job_show_wait(transaction, job,
                  fleet_has_worker(transaction, job.project_id, NULL) ? NULL : NO_WORKER);
}

gint64 queue_submit(Transaction *transaction, const Submission *submission)
{
    gint64 id = store_add_revision(transaction, submission);

    g_autofree char *reason = g_strdup_printf(
        "superseded by a newer revision of the review, with id %" G_GINT64_FORMAT, id);
    queue_cancel(transaction, store_find_previous_revision(transaction, id), reason);

    g_autoptr(json_t) details = json_pack(
        "{s:O*, s:s*, s:o*}", "groups", submission->groups, "target_tip", submission->target_tip,
        "pushed_at", submission->pushed_at ? json_integer(submission->pushed_at) : NULL);
    Priority priority = submission->is_background ? PRIORITY_HISTORY : PRIORITY_REVIEW;
    Job job = { JOB_QUEUED, job_kind_find(KIND_REVISION), 0, submission->project_id,
                .revision_id = id };
    job.id =
        queue_add(transaction, &(NewJob){ KIND_REVISION, job.project_id, id, priority,
                                          .details = details, .is_held = submission->is_held });
    if (submission->is_held)
        store_set_progress(transaction, id, "queued", "awaiting approval");
    else
        show_first_wait(transaction, job);
    return id;
}

gint64 queue_count_room(Transaction *transaction, gint64 project_id)
{
    return MAX_WAITING_JOBS -
           query_integer(transaction, SQL("SELECT count(*) FROM jobs WHERE project_id = $1"
                                          " AND priority = $2 AND state = 'queued'",
                                          INTEGER(project_id), INTEGER(PRIORITY_REVIEW)));
}

bool queue_release(Transaction *transaction, gint64 revision_id)
{
    Job job = job_fetch(transaction,
                        SQL("UPDATE jobs SET state = 'queued', created_at = $2"
                            " WHERE revision_id = $1 AND state = 'held' RETURNING " JOB_COLUMNS,
                            INTEGER(revision_id), NOW));
    if (job.state == JOB_NONE)
        return false;

    show_first_wait(transaction, job);
    transaction_announce(transaction, TOPIC_QUEUE);
    return true;
}

json_t *queue_revision_details(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) row =
        query_row(transaction, SQL("SELECT details FROM jobs WHERE revision_id = $1 AND kind = $2",
                                   INTEGER(revision_id), TEXT(KIND_REVISION)));
    return json_incref(json_object_get(row, "details"));
}

/* Returns whether there was any. */
static bool cancel_jobs(Transaction *transaction, gint64 revision_id)
{
    Query query = SQL("UPDATE jobs SET state = 'canceled', key = NULL WHERE revision_id = $1 AND "
                      "state IN ('held', 'queued', 'running') RETURNING id",
                      INTEGER(revision_id));
    g_autoptr(json_t) rows = query_rows(transaction, query);
    for (size_t i = 0; i < json_array_size(rows); i++)
        transaction_announce(transaction, TOPIC_JOB, job_of_row(json_array_get(rows, i)).id);
    return json_array_size(rows) > 0;
}

void queue_cancel(Transaction *transaction, gint64 revision_id, const char *reason)
{
    if (revision_id && cancel_jobs(transaction, revision_id))
        store_end_revision(transaction, revision_id, &(Outcome){ "canceled", .error = reason });
}

void queue_refuse(Transaction *transaction, gint64 revision_id, const char *reason)
{
    if (cancel_jobs(transaction, revision_id))
        store_end_revision(transaction, revision_id, &(Outcome){ "refused", .error = reason });
}
