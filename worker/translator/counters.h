/* counters.h - from the counters in translated code to a total and a profile.
 *
 * A piece is a basic block as one translation holds it. A counter stands for a few pieces in a
 * row, and each thread has its own copy. The total is the sum of count × weight, until a program
 * asks for it so often, by reading the clock, that translated code also adds it up as it runs.
 */
#pragma once

#include "worker/translator/thread.h"

typedef struct {
    u64 address;
    u16 instructions;
    u16 source;
} Piece;

/* With a negative count, pieces that were counted but did not run. */
typedef struct {
    u32 first;
    int16_t count;
} Pieces;

/* Whether translated code adds to the thread's lanes. */
extern bool has_running_total;

void counters_start(void);

/* These need the lock. */
u32 piece_new(Piece piece);
u32 counter_new(Pieces span);
int counter_weight(u32 counter);
bool counters_are_full(void);

/* Empties all counters into the summary and the profile. No thread may be in the code cache. */
void counters_report(void);

/* The same, and frees all counters and pieces. */
void counters_clear(void);

/* In the child of a fork, whose parent reports all that ran so far. */
void counters_disown(void);

/* These need the lock, or a thread that has not yet left the code cache. */
const Piece *piece_at(u32 piece);
u64 counter_executions(const Thread *thread, u32 counter);
void count_pieces(Thread *thread, Pieces span);
void count_part(Thread *thread, u32 piece, int instructions);

/* Whether what the thread now runs belongs in the profile. */
bool is_counting(const Thread *thread);

/* Only with a running total. */
u64 running_total_of(const Thread *thread);

/* A block's counter is one byte. After it wraps, the block starts over. */
void count_wrap(Thread *thread, u32 counter);

/* All that the process, or one thread, has executed. These take the lock. */
u64 instructions_of_process(void);
u64 instructions_of_thread(const Thread *thread);
