/* layout.h - who owns which addresses. Assembly includes this too.
 *
 * The translator places all of the program's memory, so that addresses repeat. Executables and
 * libraries go below 2 GB with the code cache, where one 32-bit displacement reaches everything.
 *
 *     NEAR_START    executables and libraries
 *     NEAR_END      the code cache, the translator itself, and SOLE_CELLS
 *     TARGETS       a slot of 8 bytes for each near address
 *     FAR_START     the heap, all other mappings, the stack
 *     8 * FAR_START a slot of 8 bytes for each far address
 *     OWN_START     the translator's tables and threads
 */
#pragma once

#define KB 0x400L
#define MB 0x100000L
#define GB 0x40000000L
#define TB 0x10000000000L

#define PAGE (4 * KB)
#define HUGE_PAGE (2 * MB)

#define NEAR_START (64 * KB)
#define NEAR_END 0x60000000L

#define BLOCK_CODE NEAR_END
#define STUB_CODE (BLOCK_CODE + 128 * MB)
#define TRACE_CODE (STUB_CODE + 64 * MB)
#define CODE_END (TRACE_CODE + 64 * MB) /* rules.mk links the translator here. */

#define SOLE_CELLS 0x74000000L
#define TARGETS 0x78000000L

#define FAR_START (1 * TB)
#define FAR_END (5 * TB)

#define OWN_START 0x691000000000L
#define THREADS_START (OWN_START + 64 * GB)
#define THREAD_STRIDE (4 * GB + 64 * MB)
#define MAX_THREADS 4096
#define OWN_END (THREADS_START + MAX_THREADS * THREAD_STRIDE)

/* GS points this far past a Thread. The half page keeps the return stack's slots from sharing
 * their low bits with the stack's, which the processor would take for a dependency. */
#define THREAD_SPAN 0x4800

#define THREAD_FLAGS 128
#define THREAD_RESUME 136
#define THREAD_STACK 144
#define THREAD_SELF 152
#define THREAD_EXIT 160
#define THREAD_ATTENTION 164

/* Results of a system call that a signal came before, or that the kernel wants repeated. */
#define CALL_NOT_STARTED (-513)
#define CALL_RESTARTS (-512)
