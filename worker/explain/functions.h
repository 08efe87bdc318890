/* functions.h - the functions whose own instructions moved between two executions. */
#pragma once

#include "core/json.h"
#include "worker/explain/execution.h"

typedef struct {
    char *name;
    const char *object;
    double base, head;
} FunctionCost;

/* The largest change first, without those that are tiny beside it. Clones count as their function,
 * and a renamed function as one. Both arrays hold the base's, then the head's; an execution's
 * instructions are multiplied by its scale. */
GPtrArray *functions_compare(const Execution *const executions[2], const double scales[2]);

/* Adds them to the report's "functions". */
void functions_report(json_t *report, const char *benchmark, const Execution *const executions[2],
                      const double scales[2]);
