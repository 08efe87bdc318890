/* recurrence.h - the longest circle of results that each iteration hands to the next.
 *
 * llvm-mca traces none for a CPU that issues in order, and for others its critical sequence is a
 * guess that may miss the circle.
 */
#pragma once

#include "core/json.h"
#include "worker/explain/throughput/dialect.h"

/* Those of a full analysis's instructions that are on it, in the loop's order. May be empty. */
GPtrArray *recurrence_of(const Dialect *dialect, const json_t *analysis);
