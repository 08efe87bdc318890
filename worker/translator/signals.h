/* signals.h - the program's signals.
 *
 * The translator catches every signal that the program handles or would die of, and holds it until
 * the thread's state is the program's own. Then it builds the frame that the kernel would have.
 */
#pragma once

#include "worker/translator/thread.h"

#define SIGNAL_BIT(number) (1UL << ((number) - 1))
#define ALL_SIGNALS UINT64_MAX

/* The kernel kills a thread that faults while it blocks these, so only the program's view does. */
#define FAULT_SIGNALS                                                                     \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGFPE) | \
     SIGNAL_BIT(SIGTRAP))
#define UNSTOPPABLE_SIGNALS (SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP))

#define HANDLER_DEFAULT 0
#define HANDLER_IGNORE 1

#define SS_AUTODISARM INT32_MIN

/* signals.c */
void signals_start(Thread *thread, u64 mask);
void signals_set_action(Thread *thread, int number, Action action);
void signals_set_mask(Thread *thread, u64 mask);
bool is_fatal_by_default(int number);

/* Blocks all but faults. Returns false instead if a signal is waiting to be delivered. */
bool signals_block_async(void);
void signals_block_all(void);

bool is_on_alternate_stack(const Thread *thread, u64 stack_pointer);
stack_t alternate_stack_of(const Thread *thread);
long alternate_stack_set(Thread *thread, stack_t stack);

/* interrupts.c */
void signals_catch(int number, siginfo_t *info, void *context);

/* Asks a thread to leave the code cache. Returns false if it is gone. */
bool signals_summon(const Thread *thread);

/* Asks a process of the command to leave its count, and then die of SIGKILL. */
long signals_request_kill(int real_id);
long signals_request_kill_by_descriptor(int descriptor);

/* frames.c */

/* Returns whether the thread now goes on somewhere else. */
bool signals_deliver(Thread *thread);

/* As if the instruction at pc had faulted. */
void signals_raise(Thread *thread, int number, int code, u64 address);
