/* hot_loops.h - throughput analysis of what a benchmark ran, on both sides, for this machine. */
#pragma once

#include "worker/explain/throughput/llvm.h"
#include "worker/explain/throughput/twins.h"

typedef struct {
    const char *benchmark;
    const Execution *executions[SIDES];
    bool has_moved; /* In its instructions or its time. */
} Runs;

typedef struct {
    double cycles[SIDES]; /* NaN where there is no estimate; a note then says why. */
    double analysed;      /* The lesser share of a side's instructions that was not just scaled. */
} Estimates;

/* Adds the benchmark's loops and notes to the report. */
Estimates hot_loops_report(json_t *report, Llvm *llvm, const Runs *runs);
