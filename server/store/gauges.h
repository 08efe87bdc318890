/* gauges.h - how the work stands, project by project, for monitoring. */
#pragma once

#include "server/store/projects.h"

typedef enum {
    GAUGE_JOBS,
    GAUGE_OLDEST_JOB,
    GAUGE_RECENT_REVISIONS,
    GAUGE_DELIVERIES,
} Gauge;

/* Each row has a `value`, a number or a time, and its other members are labels. */
json_t *store_read_gauge(Transaction *transaction, Gauge gauge, Sight sight);
