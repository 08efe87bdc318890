/* thread.h - all that belongs to one thread of the program. Translated code reaches it through GS.
 *
 * Around each Thread lie, from low addresses up: scratch space, the translator's two stacks, the
 * cells, the Thread, and the return stack. A thread that ends leaves all this, counts included,
 * to the next one that starts.
 */
#pragma once

#include <signal.h>

#include "worker/translator/system.h"

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    REGISTERS
};

enum {
    FLAG_CARRY = 0x1,
    FLAG_ADJUST = 0x10,
    FLAG_TRAP = 0x100,
    FLAG_DIRECTION = 0x400,
    FLAG_OVERFLOW = 0x800,
    STATUS_FLAGS = 0x8d5,
};

#define SIGNALS 64
#define MAX_HELD 8
#define LANES 32
#define MAX_COUNTERS (4 * MB - 5 - LANES) /* So that Cells fills whole pages. */
#define SCRATCH_SIZE (16 * MB)

/* A system call. */
typedef struct {
    long number;
    u64 arguments[6];
} Call;

/* As the kernel takes it. */
typedef struct {
    u64 handler, flags, restorer, mask;
} Action;

/* What the processor reported with a fault. */
typedef struct {
    siginfo_t info;
    u64 error, trap;
} Fault;

typedef struct {
    u64 mask;
    u64 waiting_mask; /* Stands in for `mask` during sigsuspend and its like. */
    bool has_waiting_mask;
    stack_t alternate_stack;
    Action *actions; /* By signal number; the process's, or `own_actions` in a child of vfork. */
    Action own_actions[SIGNALS + 1];

    /* Caught, and not yet shown to the program. */
    Fault fault;
    siginfo_t held[MAX_HELD];
    int held_count;
    u64 parked; /* Signals that the program blocks, but the translator cannot. */
    bool is_killed;
} Signals;

/* See hooks.h. A frame is the stack pointer at the function's entry, or 0 outside it. */
typedef struct {
    u64 measured_frame, allocator_frame;
    u64 total_at_entry;
    u64 instructions, allocations, bytes; /* Not yet reported. */
} Hooked;

/* The memory that translated code uses for itself. */
typedef struct {
    u64 spills[3];
    u64 target;       /* Of an indirect branch that found no translation. */
    u64 is_measuring; /* 1 within the function to count within. */
    u64 lanes[LANES];
    u64 counters[MAX_COUNTERS];
} Cells;

typedef struct Thread {
    /* At the offsets of layout.h. */
    u64 registers[REGISTERS];
    u64 flags;
    u64 resume; /* In the code cache. */
    u64 stack;
    struct Thread *self;
    u32 exit;               /* The one that it last left the code cache by. */
    volatile u32 attention; /* A signal came, so it must not enter the code cache or block. */

    u64 event_spills[2]; /* See calls.h. */
    struct Event *next_event;
    struct Calls *calls; /* NULL unless they are wanted. */

    u64 pc;
    u64 interrupted_at; /* In the code cache. */
    atomic_bool is_in_cache;
    atomic_bool is_taken;
    volatile bool is_in_call; /* One that it makes for the program. */
    bool is_stepping;
    bool borrows_memory; /* A child of vfork: a process of its own, in its parent's memory. */

    u64 instructions; /* Those in no counter or lane. */
    u64 instructions_at_start;

    int id, process_id; /* Pinned. */
    int real_id, real_process_id;
    u64 random;
    u64 robust_list;
    Hooked hooked;
    Signals signals;
} Thread;

/* Guards the code cache, the counters' tables, the map of memory and the set of threads. Never
 * write to the program's memory while holding it. */
extern Lock translator_lock;

extern int thread_count; /* Those ever taken. */

static inline Thread *thread_at(int index)
{
    return (Thread *)(THREADS_START + index * THREAD_STRIDE + 60 * MB);
}

/* Whether each thread has cells of its own. Until there is a second thread, translated code
 * addresses SOLE_CELLS from RIP: processors forward such a store to the next load at once, which
 * takes seven cycles through GS. */
extern bool has_private_cells;

static inline Cells *cells_of(const Thread *thread)
{
    return has_private_cells ? (Cells *)thread - 1 : (Cells *)SOLE_CELLS;
}

/* A child of vfork may be using its parent's. */
static inline bool owns_cells(const Thread *thread)
{
    return has_private_cells || thread == thread_at(0);
}

static inline void *thread_scratch(const Thread *thread)
{
    return (char *)thread - 60 * MB;
}

static inline Thread *thread_current(void)
{
    Thread *thread;
    __asm__("mov %%gs:%c1, %0" : "=r"(thread) : "i"(THREAD_SELF - THREAD_SPAN));
    return thread;
}

/* Needs the lock. Returns NULL if there are too many. */
Thread *thread_take(void);

/* Makes it the calling thread's. */
void thread_adopt(Thread *thread);

/* Needs the lock. Brings all other threads out of the code cache, where the lock keeps them. */
void threads_stop(void);

/* The return stack holds, for each call, where in the code cache it returns to. It mirrors the
 * program's stack by the low 32 bits of the address, and is only a guess: the target checks it. */
static inline u64 *return_slot(const Thread *thread, u64 stack_pointer)
{
    return (u64 *)((u64)thread + THREAD_SPAN + (u32)stack_pointer);
}

/* Handles a fault if it is in the thread's return stack, which is mapped on first use. */
bool return_stack_grow(Thread *thread, u64 address);
void return_stacks_clear(void);

/* Copy from and to the program's memory, and fail where the kernel would give EFAULT. */
bool read_program(void *to, u64 from, size_t size);
bool write_program(u64 to, const void *from, size_t size);
bool read_program_path(char path[PATH_SIZE], u64 from);

/* Hands a value to the program as a system call does: 0, or -EFAULT. */
#define give(address, value) (write_program(address, &(value), sizeof(value)) ? 0L : -EFAULT)
#define take(value, address) read_program(&(value), address, sizeof(value))
