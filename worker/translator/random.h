/* random.h - all luck comes from the seed.
 *
 * Each thread has a stream of its own, drawn from its creator's, so the order in which threads and
 * processes happen to run does not change what they get.
 */
#pragma once

#include "worker/translator/thread.h"

/* What is drawn once for a whole command. */
typedef enum {
    LUCK_STREAM,
    LUCK_CLOCK,
    LUCK_UPTIME,
    LUCK_IDS,
    LUCK_EXECUTABLE,
    LUCK_LIBRARIES,
    LUCK_HEAP,
    LUCK_MAPPINGS,
    LUCK_STACK,
    LUCK_STACK_OFFSET,
} Luck;

u64 luck_below(Luck what, u64 limit);
u64 random_next(u64 *stream);
