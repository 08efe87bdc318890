/* upkeep.h - do the queue's chores: expired leases, room for reviews, jobs that no worker fits. */
#pragma once

#include "server/store/database.h"

typedef struct {
    int lease_seconds, label_seconds;

    /* In monotonic time. The first is 0 while the database is out of reach. */
    gint64 in_touch_since, last_round, next_pruning;
} Upkeep;

/* Call it a few times a second. */
bool upkeep_run(Upkeep *upkeep, Database *database, GError **error);
