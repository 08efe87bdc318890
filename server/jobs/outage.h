/* outage.h - a job whose repository is out of reach waits in the queue, for longer each time. */
#pragma once

#include "server/store/queue.h"

/* Postpones a running job, or fails it once the outage has lasted for `review_seconds`. */
void outage_wait(Transaction *transaction, Job job, const char *cause, int review_seconds);
