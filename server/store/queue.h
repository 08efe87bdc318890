/* queue.h - jobs, and the leases by which workers hold them.
 *
 *     queued → running → ended
 *        ↑────────┤
 *        └────────┴────→ canceled
 *
 * A running job goes back to the queue when its worker gives it up or its lease expires. That
 * lease then names no job, so a late worker can write nothing.
 */
#pragma once

#include "server/store/revisions.h"
#include "server/store/tokens.h"

#define TOPIC_QUEUE "queue" /* There is a job to take. */
#define MAX_LOST_ATTEMPTS 10

typedef enum {
    JOB_NONE,
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_ENDED,
    JOB_CANCELED,
} JobState;

typedef struct {
    JobState state;
    gint64 id, project_id, revision_id;
} Job;

/* Adds a revision with its job, and cancels the review's older one. Returns the revision's id. */
gint64 queue_submit(Transaction *transaction, const Submission *submission);

/* Does nothing to a revision that has ended. */
void queue_cancel(Transaction *transaction, gint64 revision_id, const char *reason);

/* The job that the token holds, or held to the end, by that lease. */
Job queue_find(Transaction *transaction, const Token *token, const char *lease);

/* Leases the oldest job that the token may see, if there is one. */
Job queue_take(Transaction *transaction, const Token *token, const char *lease, int seconds);

/* All that a worker needs to know, with the project's credentials still sealed. */
json_t *queue_describe(Transaction *transaction, Job job);

/* These take a running job. */
void queue_renew(Transaction *transaction, Job job, int seconds);
void queue_give_back(Transaction *transaction, Job job);
void queue_finish(Transaction *transaction, Job job, const Outcome *outcome);

/* Counts a lost attempt for each expired lease. */
void queue_reclaim_expired(Transaction *transaction);

/* For a server that starts: its built-in workers' jobs were lost with it, and the other workers
 * could not renew their leases while it was down. */
void queue_recover(Transaction *transaction, const char *server, int lease_seconds);
