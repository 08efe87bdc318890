/* queue.h - jobs, and the leases by which workers hold them.
 *
 *     held → queued → running → ended
 *       │       ↑────────┤
 *       └───────┴────────┴────→ canceled
 *
 * A running job goes back to the queue when its worker gives it up or its lease expires. That
 * lease then names no job, so a late worker can write nothing. What a job means is up to its kind:
 * see server/store/job_kind.h.
 */
#pragma once

#include "server/store/revisions.h"
#include "server/store/tokens.h"

#define TOPIC_QUEUE "queue"               /* There is a job to take. */
#define TOPIC_JOB "job %" G_GINT64_FORMAT /* It has stopped running. */
#define MAX_LOST_ATTEMPTS 10

#define KIND_REVISION "revision"

typedef enum {
    JOB_NONE,
    JOB_HELD,
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_ENDED,
    JOB_CANCELED,
} JobState;

typedef enum {
    PRIORITY_REVIEW,
    PRIORITY_HISTORY, /* From here on, a running job makes way for a review. */
    PRIORITY_BACKFILL,
} Priority;

typedef struct JobKind JobKind;

typedef struct {
    JobState state;
    const JobKind *kind;
    gint64 id, project_id;
    gint64 revision_id;  /* Or 0. */
    gint64 outage_since; /* When it first found its repository out of reach, or 0. */
} Job;

typedef struct {
    const char *kind;
    gint64 project_id, revision_id;
    Priority priority;
    const char *key;       /* May be NULL, like the next two. */
    const json_t *details; /* An object, for the worker and for the kind's own functions. */
    const json_t *labels;  /* An array of those that its worker must have. */
    bool is_held;
    bool is_sequel; /* It goes on with what another began, so it goes ahead of new ones. */
} NewJob;

/* Returns its id, or 0 if the project has a job of that kind and key which has not ended. */
gint64 queue_add(Transaction *transaction, const NewJob *job);

json_t *queue_details(Transaction *transaction, Job job);
Priority queue_priority(Transaction *transaction, Job job);

/* Adds a revision with its job, and cancels the review's older one. Returns the revision's id. */
gint64 queue_submit(Transaction *transaction, const Submission *submission);

#define MAX_WAITING_JOBS 10000
#define QUEUE_IS_FULL "the project has " G_STRINGIFY(MAX_WAITING_JOBS) " jobs waiting for a worker"

/* How many more jobs of the project's reviews may wait for a worker. It can be negative. */
gint64 queue_count_room(Transaction *transaction, gint64 project_id);

/* Lets a held revision run. Returns whether it was held. */
bool queue_release(Transaction *transaction, gint64 revision_id);

/* The `groups`, `target_tip` and `pushed_at` that the revision was submitted with, if any. */
json_t *queue_revision_details(Transaction *transaction, gint64 revision_id);

/* These do nothing to a revision that has ended. */
void queue_cancel(Transaction *transaction, gint64 revision_id, const char *reason);
void queue_refuse(Transaction *transaction, gint64 revision_id, const char *reason);

/* The job that the token holds, or held to the end, by that lease. */
Job queue_find(Transaction *transaction, const Token *token, const char *lease);

typedef struct {
    const Token *token;
    const char *name;
    const json_t *labels;
    const json_t *offer; /* Those, and the names of its environments: what a job may ask for. */
} Worker;

/* Leases a job that the worker may see and has the labels for, if there is one: the most urgent,
 * and then of the project that has fewest running. It may be called TO_CLAIM, as may queue_renew.
 */
Job queue_take(Transaction *transaction, const Worker *worker, const char *lease, int seconds);

/* All that a worker needs to know, with the project's credentials still sealed. */
json_t *queue_describe(Transaction *transaction, Job job);

/* These take a running job. */
void queue_renew(Transaction *transaction, Job job, int seconds);
void queue_give_back(Transaction *transaction, Job job);
void queue_set_progress(Transaction *transaction, Job job, const char *progress);

/* Gives it back, for no worker to take until that time has passed. It loses no attempt. */
void queue_postpone(Transaction *transaction, Job job, int seconds, const char *complaint);

/* Ends it with what its worker made of it. Fails if its kind does not accept that. */
bool queue_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error);

/* Ends it with nothing made. */
void queue_fail(Transaction *transaction, Job job, const char *reason, bool is_refusal);
