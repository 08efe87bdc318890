/* metric.h - the quantities that tare measures. For all of them, lower is better. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name, *unit;
    double floor; /* In percent: a smaller change is no change. */
} Metric;

#define METRIC_INSTRUCTIONS "instructions"
#define METRIC_WALL_TIME "wall_time"
#define METRIC_CPU_TIME "cpu_time"
#define METRIC_MAX_RSS "max_rss"
#define METRIC_HEAP_ALLOCATIONS "heap_allocations"
#define METRIC_HEAP_BYTES "heap_bytes"
#define METRIC_CODE_SIZE "code_size"
#define METRIC_DATA_SIZE "data_size"
#define METRIC_ESTIMATED_CYCLES "estimated_cycles"

/* By name, in any letter case; NULL if there is none. */
const Metric *metric_find(const char *name);

/* All the names, for a message. */
char *metric_list_names(void);
