/* entry.h - what throughput analysis adds to a report: its "loops", and the CPUs behind them. */
#pragma once

#include "worker/explain/throughput/llvm.h"

typedef struct {
    const char *benchmark, *kind, *status;
    const Target *target;
    json_t *base, *head; /* Full analyses, with "function", "file" and "line". One may be NULL. */
} Entry;

/* The sides are borrowed, and cut down as the report grows. */
void entry_add(json_t *report, const Entry *entry);

/* Records the CPU and LLVM's version in the report's "cpus", once. */
void entry_add_cpu(json_t *report, const Llvm *llvm, const Target *target);

/* The same two, for items that are made already. */
void entry_take_loop(json_t *report, json_t *loop);
void entry_take_cpu(json_t *report, json_t *cpu);
