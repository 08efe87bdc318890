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

/* Adds the file's totals to the costs, and its instructions to the profile if there is one. Returns
 * false if the file is cut short. */
bool callgrind_read(const char *text, size_t length, Costs *costs, Profile *profile);
