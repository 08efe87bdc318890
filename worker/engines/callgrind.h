/* callgrind.h - read the files that the Valgrind engine has Callgrind write. */
#pragma once

#include "worker/engines/profile.h"

/* Callgrind's columns, in its order. All but the first need both of its simulations. */
typedef enum {
    COST_INSTRUCTIONS,
    COST_READS,
    COST_WRITES,
    COST_FETCH_MISSES,
    COST_READ_MISSES,
    COST_WRITE_MISSES,
    COST_CONDITIONALS = COST_WRITE_MISSES + 4, /* After three for the last level of cache. */
    COST_CONDITIONAL_MISSES,
    COST_INDIRECTS,
    COST_INDIRECT_MISSES,
    COST_COUNT,
} CostColumn;

typedef struct {
    guint64 of[COST_COUNT];
} Costs;

/* The GVariant that holds one run's files: each one's name and content. */
#define CALLGRIND_BUNDLE "a(ayay)"

/* Adds the run's totals to the costs, and its instructions to the profile if there is one. Returns
 * why it has no whole count, or NULL. */
const char *callgrind_read(GBytes *bundle, Costs *costs, Profile *profile);
