/* functions.h - the functions whose own instructions moved between two executions. */
#pragma once

#include "core/json.h"
#include "worker/explain/execution.h"

/* Adds them to the report's "functions", the largest change first. */
void functions_report(json_t *report, const char *benchmark, const Execution *base,
                      const Execution *head);
