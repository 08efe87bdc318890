/* calls.h - the tree of calls that each thread made, with the instructions of each branch.
 *
 * In this mode code stays in blocks, which keep a running total, and leave the code cache every 256
 * executions. Each call, return and tail call writes an event to the thread's log, and the thread
 * works the log into its tree whenever it leaves.
 */
#pragma once

#include "worker/translator/assembler.h"
#include "worker/translator/decode.h"
#include "worker/translator/results.h"

/* call_sites.c */

typedef enum {
    SITE_CALL,
    SITE_RETURN,
    SITE_JUMP,
} SiteKind;

typedef struct {
    u64 address;
    u64 target;     /* 0 if it is indirect. */
    u64 start, end; /* For an indirect jump: its own function, within which it calls nothing. */
    SiteKind kind;
} Site;

typedef struct Event {
    u64 total, stack_pointer;
    u64 target; /* Of an indirect branch. */
    u64 site;
} Event;

extern Site *sites;

/* Needs the lock. Writes the code that logs the instruction, if it may enter or leave a function.
 */
void emit_event(Code *code, const Instruction *instruction);

/* calls.c */

/* Past half of these, a new call hangs from the root; past all, it stays with its caller. */
#define MAX_EDGES (2 * MB)

/* Before a thread first enters the code cache. */
void calls_prepare(Thread *thread);

/* For a thread that has not yet marked itself as out of the code cache. */
void calls_read_log(Thread *thread);

/* After that: gives the present context all that ran since the last event. */
void calls_charge(const Thread *thread);

/* These need all threads stopped. The first writes the thread's tree as up to two entries for each
 * edge, and returns how many. The second goes with zeroing its lanes. */
size_t calls_report(Thread *thread, ProfileEntry *entries);
void calls_zero(Thread *thread);
