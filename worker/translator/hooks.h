/* hooks.h - functions whose entry and end the translator wants to see: the one to count within,
 * and those that allocate.
 *
 * A hooked address always starts a translation, which first leaves the code cache. The function's
 * slot on the return stack is then made to lead out of the cache as well, and so is every jump that
 * switches stacks. It has ended once the stack pointer is above its return address.
 */
#pragma once

#include "worker/translator/regions.h"
#include "worker/translator/thread.h"

typedef enum {
    HOOK_MEASURED = 1,

    /* Where each finds its size. */
    HOOK_SIZE_FIRST = 2,
    HOOK_SIZE_SECOND = 4,
    HOOK_SIZE_THIRD = 8,
    HOOK_SIZE_PRODUCT = HOOK_SIZE_FIRST | HOOK_SIZE_SECOND,
    HOOK_ALLOCATOR = HOOK_SIZE_PRODUCT | HOOK_SIZE_THIRD,
} Hooks;

/* symbols.c; these need the lock. */

/* Looks for hooked functions in a file that was just mapped as code. */
void hooks_find(int file, u16 source);

Hooks hooks_at(const Region *region, u64 address);

/* demangle.c: whether a symbol, or the function that it is a clone of, has that name in source. */
bool symbol_is_named(const char *symbol, const char *name);

/* hooks.c */

/* These are for a thread that has not yet left the code cache. */
void hooks_enter(Thread *thread, Hooks hooks);
void hooks_notice_return(Thread *thread);

/* Needs the lock. Before the thread enters the code cache. */
void hooks_arm(const Thread *thread);

/* Adds what the thread has measured and allocated so far to the summary. The thread must be out of
 * the code cache, and the lock held. */
void hooks_report(Thread *thread);

/* Needs the lock. */
void hooks_end_thread(Thread *thread);
