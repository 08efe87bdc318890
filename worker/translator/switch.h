/* switch.h - what switch.S offers. The labels let a signal handler tell where a thread was. */
#pragma once

#include "worker/translator/thread.h"

/* Translated code jumps here, with the program's registers and the thread's `exit` set. */
extern const char leave_cache[];

/* Calls dispatch on an empty stack, with the program's registers already in the thread. */
_Noreturn void dispatch_again(void);

/* A signal in between comes after the last look at `attention`. */
extern const char enter_window[], enter_window_end[];

/* Makes the call, unless the thread needs attention first: then it gives CALL_NOT_STARTED. */
long call_interruptibly(const Call *call);
extern const char call_window[], call_instruction[], call_window_end[];

/* Returns false if it faults. */
bool try_copy(void *to, const void *from, size_t size);
extern const char copy_instruction[], copy_failure[];

/* The child calls thread_begin on its own stack. */
long clone_thread(u64 flags, u64 stack, u64 parent_id, u64 child_id, u64 tls, Thread *child);

/* Frees the thread's memory for another's use, and ends it without touching that memory again. */
_Noreturn void exit_thread(atomic_bool *is_taken, int status);

void return_from_signal(void);

/* What switch.S calls. */
_Noreturn void start(u64 *stack);
void dispatch(Thread *thread);
_Noreturn void thread_begin(Thread *thread);
