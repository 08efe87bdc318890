/* call_tree.h - both sides' calls as one tree, for a differential flame graph. */
#pragma once

#include "core/json.h"
#include "worker/explain/execution.h"

/* Adds to the report's "calls", if the executions have call stacks. The arrays are as for
 * functions_compare. */
void call_tree_report(json_t *report, const char *benchmark, const Execution *const executions[2],
                      const double scales[2]);
