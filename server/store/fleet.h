/* fleet.h - the workers that have been heard from, and the queue as people see it. */
#pragma once

#include "server/store/projects.h"
#include "server/store/queue.h"

/* A worker is heard from at least every 25 seconds. */
#define WORKER_SILENCE_SECONDS 60

/* It asks for a job; it renews a job's lease; it stops. */
void fleet_note_worker(Transaction *transaction, const Worker *worker);
void fleet_note_renewal(Transaction *transaction, Job job, bool is_draining);
void fleet_note_leaving(Transaction *transaction, const Token *token, const char *name);

/* Whether a worker could take such a job, now or after the one in hand. `labels` may be NULL. */
bool fleet_has_worker(Transaction *transaction, gint64 project_id, const json_t *labels);

/* How many workers could start on such a job now. */
gint64 fleet_count_idle(Transaction *transaction, gint64 project_id, const json_t *labels);

json_t *fleet_list_workers(Transaction *transaction, Sight sight, Page page);

/* Those that have not ended. `project` and `state` may be NULL. */
json_t *fleet_list_jobs(Transaction *transaction, Sight sight, const char *project,
                        const char *state, Page page);
