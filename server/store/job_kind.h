/* job_kind.h - what the end of each kind of job means. worker/kinds.c has the work itself.
 *
 * The first two run in the transaction that ends the job, so exactly one of them takes effect,
 * once. A canceled job gets neither.
 */
#pragma once

#include "server/store/queue.h"

/* Checks and stores what the worker sent. */
typedef bool JobFinish(Transaction *transaction, Job job, const json_t *outcome, GError **error);

/* Nothing came of it: the input was refused, or else the machines let it down. */
typedef void JobGiveUp(Transaction *transaction, Job job, const char *reason, bool is_refusal);

/* Passes on what a job that has not ended is doing. `state` is queued or running. */
typedef void JobShow(Transaction *transaction, Job job, const char *state, const char *progress);

struct JobKind {
    const char *name;
    JobFinish *finish;
    JobGiveUp *give_up;
    JobShow *show; /* May be NULL. */
};

/* From the table in server/jobs/kinds.c. NULL if there is none of that name. */
const JobKind *job_kind_find(const char *name);
