/* measuring.h - the job that measures one commit. Its results come in as any job's do. */
#pragma once

#include "server/store/job_kind.h"
#include "server/store/tracks.h"

#define KIND_COMMIT "commit"

/* `commit` has an id and a hash. With a track, a worker of another environment does nothing.
 * Returns false if the commit is queued already. */
bool measuring_queue(Transaction *transaction, gint64 project_id, const json_t *commit,
                     Priority priority, const Track *track);

/* Queues `count` of the commits, evenly spread and with both ends, in their order. Returns how many
 * were not queued already. */
size_t measuring_queue_spread(Transaction *transaction, gint64 project_id, const json_t *commits,
                              size_t count, Priority priority);

JobFinish measuring_finish;
JobGiveUp measuring_give_up;
