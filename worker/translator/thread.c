/* thread.c - the memory of threads, and their access to the program's. */
#include "worker/translator/thread.h"

#include <asm/prctl.h>
#include <sys/mman.h>

#include "worker/translator/cache.h"
#include "worker/translator/calls.h"
#include "worker/translator/signals.h"
#include "worker/translator/switch.h"
#include "worker/translator/world.h"

#define STACK_SIZE (512 * KB)
#define RETURN_CHUNK (16 * KB)
#define RETURN_STACK_SIZE (4 * GB + RETURN_CHUNK)
#define THREAD_SIZE ALIGN_DOWN(THREAD_SPAN, PAGE)

_Static_assert(offsetof(Thread, flags) == THREAD_FLAGS, "layout.h");
_Static_assert(offsetof(Thread, resume) == THREAD_RESUME, "layout.h");
_Static_assert(offsetof(Thread, stack) == THREAD_STACK, "layout.h");
_Static_assert(offsetof(Thread, self) == THREAD_SELF, "layout.h");
_Static_assert(offsetof(Thread, exit) == THREAD_EXIT, "layout.h");
_Static_assert(offsetof(Thread, attention) == THREAD_ATTENTION, "layout.h");
_Static_assert(sizeof(Thread) <= THREAD_SIZE, "layout.h");

Lock translator_lock;
int thread_count;
bool has_private_cells;

static u64 return_stack_of(const Thread *thread)
{
    return (u64)thread + THREAD_SIZE;
}

static Thread *thread_new(void)
{
    if (thread_count == MAX_THREADS)
        return NULL;

    Thread *thread = thread_at(thread_count);
    u64 start = (u64)thread_scratch(thread);
    if (!reserve_at(start, return_stack_of(thread) - start, PROT_READ | PROT_WRITE) ||
        !reserve_at(return_stack_of(thread), RETURN_STACK_SIZE, PROT_NONE))
        return NULL;

    thread->self = thread;
    thread->stack = start + SCRATCH_SIZE + STACK_SIZE;
    if (world->settings.wants_calls)
        calls_prepare(thread);
    thread_count++;
    return thread;
}

Thread *thread_take(void)
{
    int index = 0;
    while (index < thread_count && thread_at(index)->is_taken)
        index++;

    Thread *thread = index < thread_count ? thread_at(index) : thread_new();
    if (thread) {
        thread->is_taken = true;
        thread->is_in_cache = thread->is_stepping = thread->borrows_memory = false;
        thread->exit = EXIT_NONE;
        thread->attention = 0;
        thread->robust_list = 0;
        thread->signals = (Signals){ .alternate_stack.ss_flags = SS_DISABLE };
    }
    return thread;
}

void thread_adopt(Thread *thread)
{
    stack_t signal_stack = { .ss_sp = (void *)thread->stack, .ss_size = STACK_SIZE };

    sys(SYS_arch_prctl, ARCH_SET_GS, (u64)thread + THREAD_SPAN);
    sys(SYS_sigaltstack, &signal_stack);
    thread->real_id = sys(SYS_gettid);
    thread->real_process_id = sys(SYS_getpid);
}

void threads_stop(void)
{
    for (int i = 0; i < thread_count; i++) {
        if (thread_at(i)->is_in_cache)
            signals_summon(thread_at(i));
    }

    for (int i = 0; i < thread_count; i++) {
        /* The kernel drops a summons that meets a fault, so it is repeated. */
        for (int tries = 1; thread_at(i)->is_in_cache; tries++) {
            if (tries % 64 == 0 && !signals_summon(thread_at(i)))
                break;
            sys(SYS_sched_yield);
        }
    }
}

bool return_stack_grow(Thread *thread, u64 address)
{
    if (address - return_stack_of(thread) >= RETURN_STACK_SIZE)
        return false;

    u64 *slots = (u64 *)ALIGN_DOWN(address, RETURN_CHUNK);
    if (sys(SYS_mprotect, slots, RETURN_CHUNK, PROT_READ | PROT_WRITE) < 0)
        refuse("the translator could not get memory for a return stack");

    for (size_t i = 0; i < RETURN_CHUNK / sizeof *slots; i++)
        slots[i] = routines.unknown_return;
    return true;
}

void return_stacks_clear(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;

    threads_stop();
    for (int i = 0; i < thread_count; i++)
        sys(SYS_mmap, return_stack_of(thread_at(i)), RETURN_STACK_SIZE, PROT_NONE, flags, -1);
}

bool read_program(void *to, u64 from, size_t size)
{
    return try_copy(to, (void *)from, size);
}

bool write_program(u64 to, const void *from, size_t size)
{
    return try_copy((void *)to, from, size) ||
           (guards_lift(to, to + size) && try_copy((void *)to, from, size));
}

bool read_program_path(char path[PATH_SIZE], u64 from)
{
    for (size_t length = 0; length < PATH_SIZE;) {
        size_t step = MIN(256 - (from + length) % 256, PATH_SIZE - length);
        if (!read_program(path + length, from + length, step))
            return false;

        for (; step; step--) {
            if (!path[length++])
                return true;
        }
    }
    return false;
}
