/* selection.h - the loops that a reviewer should see. */
#pragma once

#include "worker/explain/throughput/twins.h"

/* Of Twins, the largest change in cycles first: each hot loop whose code changed, and if the
 * benchmark has moved, the hottest loop of each function whose instructions did. */
GArray *selection_of(const Pairing *pairing, const Execution *const executions[SIDES],
                     bool has_moved);

/* "same", "changed", "added" or "removed". */
const char *twins_status(Twins twins);
