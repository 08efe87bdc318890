/* bottleneck.h - what sets a loop's pace, in one sentence. */
#pragma once

#include "core/json.h"
#include "worker/explain/throughput/dialect.h"

/* Sets the analysis's "bottleneck", and marks the instructions that it is about as "critical".
 * `text` is llvm-mca's output with --bottleneck-analysis, which its JSON leaves out. */
void bottleneck_describe(json_t *analysis, const Dialect *dialect, const char *text,
                         const char *region);

/* The slowest of the critical instructions, or NULL. */
const json_t *bottleneck_instruction(const json_t *analysis);
