/* estimate.h - the cycles of a whole execution: each path's, times how often it ran. */
#pragma once

#include "worker/explain/throughput/llvm.h"
#include "worker/explain/throughput/paths.h"

typedef struct {
    double cycles;   /* NaN if too little could be analysed. */
    double analysed; /* The share of the instructions. The others are taken to cost the same. */

    double refused;       /* The share that llvm-mca could not analyse, */
    const Path *heaviest; /* the heaviest path of it, */
    char *problem;        /* and what was wrong with that. */
} Estimate;

/* Sets the cycles of the loops that it simulates. */
Estimate estimate_of(Llvm *llvm, const Target *target, const Paths *paths);
void estimate_clear(Estimate *estimate);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Estimate, estimate_clear)
