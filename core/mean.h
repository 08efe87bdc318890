/* mean.h - the geometric mean that stands beside a report's worst row. It decides nothing. */
#pragma once

#include "core/json.h"

/* {metric, percent, rows}, over the compared rows that have the worst deciding row's metric. It is
 * null with fewer than two. */
json_t *report_geometric_mean(const json_t *report);
