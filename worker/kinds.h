/* kinds.h - what a worker does for each kind of job. */
#pragma once

#include "worker/lease.h"
#include "worker/workshop/workshop.h"

/* Returns the outcome, for the same kind in server/jobs/kinds.c. An error is a refusal,
 * ERROR_CANCELED, or the machine's fault. */
json_t *job_run(Workshop *workshop, Lease *lease, GError **error);
