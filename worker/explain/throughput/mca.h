/* mca.h - ask llvm-mca about many pieces of code at once, and about none twice.
 *
 * Code is text with an instruction on each line: assembly, between which lines that start with '#'
 * may set instruments; or machine code, as in "[0x48 0x01 0xd8]".
 */
#pragma once

#include "worker/explain/throughput/llvm.h"

typedef enum {
    DEPTH_BOUND,  /* "block_throughput": the cycles that it takes if nothing waits for a result. */
    DEPTH_CYCLES, /* And "cycles_per_iteration" and "ipc", when it is run as a loop. */
    DEPTH_FULL,   /* And "instructions", "pressure" and "bottleneck". */
} Depth;

/* An array with an analysis for each of the codes. One that could not be made has only a
 * "problem", which says why. docs/reference/report-json.md gives the members. */
json_t *mca_analyse(Llvm *llvm, const Target *target, Depth depth, const GPtrArray *codes);
