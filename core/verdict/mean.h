/* mean.h - the geometric mean that stands beside a report's worst row. It decides nothing. */
#pragma once

#include "core/json.h"

/* {metric, percent, rows}, over the compared rows that have the worst deciding row's metric. It is
 * null with fewer than two. */
json_t *report_geometric_mean(const json_t *report);

/* The same in steps, for rows that are not all in the report. The metric is borrowed from it. */
typedef struct {
    const char *metric;
    double sum;
    int count;
} Mean;

Mean mean_start(const json_t *report);
void mean_add(Mean *mean, const char *metric, double percent);
json_t *mean_describe(const Mean *mean);
