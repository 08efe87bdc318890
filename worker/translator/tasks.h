/* tasks.h - threads and processes: how they start and end. */
#pragma once

#include "worker/translator/syscalls.h"

extern atomic_int living_threads;

/* Adds the process's count to the summary, and leaves its times for whoever comes next. Keeps the
 * lock, unless the thread only borrows its memory. */
void process_report(Thread *thread);

/* Reports, and is killed by that signal. */
_Noreturn void process_die(Thread *thread, int number);

/* futexes.c */
long futex_lock_owned(Thread *thread, Call *call);
long futex_unlock_owned(const Thread *thread, u64 address);
void futexes_abandon(const Thread *thread);

/* waits.c: for FUTEX_WAIT_BITSET. */
long futex_wait_until(Thread *thread, Call *call);
