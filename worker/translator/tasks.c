/* tasks.c - clone, fork, vfork and exit.
 *
 * Whoever starts a process announces it in the summary, and the process signs off there with its
 * count. So a count that goes missing is always noticed.
 */
#include "worker/translator/tasks.h"

#include <linux/sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "worker/translator/clock.h"
#include "worker/translator/emit.h"
#include "worker/translator/hooks.h"
#include "worker/translator/ids.h"
#include "worker/translator/random.h"
#include "worker/translator/signals.h"
#include "worker/translator/switch.h"

/* The kernel would write real ids for these. */
#define ID_FLAGS (CLONE_PARENT_SETTID | CLONE_CHILD_SETTID)

typedef struct {
    u64 flags, stack, parent_id_address, child_id_address, tls;
    int id;
    u64 random;
} Birth;

atomic_int living_threads = 1;

void thread_begin(Thread *thread)
{
    thread_adopt(thread);
    id_bind(thread->id, thread->real_id);
    signals_set_mask(thread, thread->signals.mask);
    dispatch_again();
}

static void become_child(Thread *child, const Birth *birth)
{
    child->id = birth->id;
    child->random = birth->random;
    child->robust_list = 0;
    child->registers[RAX] = 0;
    if (birth->stack)
        child->registers[RSP] = birth->stack;
    if (!(birth->flags & CLONE_THREAD))
        child->process_id = birth->id;

    if (birth->flags & CLONE_CHILD_SETTID)
        write_program(birth->child_id_address, &birth->id, sizeof birth->id);
}

static void tell_parent(const Birth *birth)
{
    if (birth->flags & CLONE_PARENT_SETTID)
        write_program(birth->parent_id_address, &birth->id, sizeof birth->id);
}

static void inherit(Thread *child, const Thread *parent, const Birth *birth)
{
    memcpy(child->registers, parent->registers, sizeof child->registers);
    child->flags = parent->flags;
    child->pc = parent->pc;
    child->process_id = parent->process_id;
    child->signals.mask = parent->signals.mask;
    child->signals.actions = parent->signals.actions;
    child->borrows_memory = parent->borrows_memory || !(birth->flags & CLONE_THREAD);

    if (!(birth->flags & CLONE_SIGHAND)) {
        child->signals.actions = child->signals.own_actions;
        memcpy(child->signals.actions, parent->signals.actions, sizeof child->signals.own_actions);
    }
    if (birth->flags & CLONE_VFORK)
        child->signals.alternate_stack = parent->signals.alternate_stack;
}

static void end_hooks(Thread *thread)
{
    lock(&translator_lock);
    hooks_end_thread(thread);
    unlock(&translator_lock);
}

static long clone_in_same_memory(Thread *parent, const Birth *birth)
{
    bool is_thread = birth->flags & CLONE_THREAD;

    needs_locks |= is_thread;
    lock(&translator_lock);
    if (is_thread && !has_private_cells) {
        cache_clear();
        has_private_cells = true;
        emit_routines();
    }
    Thread *child = thread_take();
    unlock(&translator_lock);
    if (!child)
        refuse("the program runs more threads at once than the translator can hold");

    child->instructions_at_start = instructions_of_thread(child);
    inherit(child, parent, birth);
    become_child(child, birth);
    tell_parent(birth);

    living_threads += is_thread;
    signals_block_all(); /* Until the child has its own GS. */
    long real = clone_thread(birth->flags & ~ID_FLAGS, child->stack, birth->parent_id_address,
                             birth->child_id_address, birth->tls, child);

    /* A child of vfork is gone by now. */
    if (real < 0 || !is_thread) {
        end_hooks(child);
        living_threads -= is_thread;
        child->is_in_cache = child->is_taken = false;
    }
    return real;
}

static void forget_other_threads(const Thread *thread)
{
    for (int i = 0; i < thread_count; i++) {
        if (thread_at(i) != thread)
            thread_at(i)->is_taken = thread_at(i)->is_in_cache = false;
    }
    living_threads = 1;
}

static long clone_in_new_memory(Thread *thread, const Birth *birth)
{
    u64 elapsed = clock_elapsed();

    lock(&translator_lock);
    long real = sys(SYS_clone, birth->flags & ~ID_FLAGS, 0, birth->parent_id_address,
                    birth->child_id_address, birth->tls);
    if (real == 0) {
        forget_other_threads(thread);
        counters_disown();
        timers_forget();
        clock_start((Times){ .elapsed = elapsed });
        thread_adopt(thread);
        thread->borrows_memory = false;
        id_bind(birth->id, thread->real_id);
    }
    unlock(&translator_lock);

    if (real == 0)
        become_child(thread, birth);
    else if (real > 0)
        tell_parent(birth);
    return real;
}

static Birth birth_of(const Call *call)
{
    const u64 *given = call->arguments;

    if (call->number == SYS_fork)
        return (Birth){ .flags = SIGCHLD };
    if (call->number == SYS_vfork)
        return (Birth){ .flags = CLONE_VM | CLONE_VFORK | SIGCHLD };
    return (Birth){ (u32)given[0], given[1], given[2], given[3], given[4] };
}

long on_clone(Thread *thread, Call *call)
{
    Birth birth = birth_of(call);
    bool is_process = !(birth.flags & CLONE_THREAD);

    if (birth.flags & CLONE_VM && is_process && !(birth.flags & CLONE_VFORK))
        refuse("the program starts a process that shares its memory, and is no thread");
    if (birth.flags & CLONE_NEWPID)
        refuse("the program makes a namespace of process ids");
    if (!signals_block_async())
        return CALL_NOT_STARTED;

    birth.id = id_new();
    birth.random = random_next(&thread->random);
    world->summary.is_threaded = true;
    world->summary.processes_started += is_process;
    task_of(birth.id)->is_running_process = is_process;

    long real = birth.flags & CLONE_VM ? clone_in_same_memory(thread, &birth)
                                       : clone_in_new_memory(thread, &birth);
    if (real > 0)
        id_bind(birth.id, (int)real);
    if (real < 0) {
        world->summary.processes_started -= is_process;
        task_of(birth.id)->is_running_process = false;
    }

    signals_set_mask(thread, thread->signals.mask);
    return real > 0 ? birth.id : real;
}

long on_set_tid_address(Thread *thread, Call *call)
{
    call_directly(call);
    return thread->id;
}

void process_report(Thread *thread)
{
    Task *task = task_of(thread->process_id);

    task->times = clock_times(thread);
    task->random = thread->random;
    task->signal_mask = thread->signals.mask;

    if (!thread->borrows_memory) {
        lock(&translator_lock);
        threads_stop();
        counters_report();
    }
}

static void process_end(Thread *thread)
{
    for (int i = 0; i < thread_count && !thread->borrows_memory; i++) {
        if (thread_at(i)->is_taken)
            futexes_abandon(thread_at(i));
    }

    process_report(thread);
    task_of(thread->process_id)->is_running_process = false;
    world->summary.processes_ended++;
}

void process_die(Thread *thread, int number)
{
    const Action by_default = { HANDLER_DEFAULT };
    const u64 others = ~SIGNAL_BIT(number);

    world->summary.processes_crashed += number == SIGABRT || FAULT_SIGNALS & SIGNAL_BIT(number);
    process_end(thread);

    /* A core file would be the translator's, and span terabytes. */
    if (!thread->borrows_memory)
        sys(SYS_prctl, PR_SET_DUMPABLE, 0);
    sys(SYS_setrlimit, RLIMIT_CORE, (u64[2]){ 0 });

    sys(SYS_rt_sigaction, number, &by_default, NULL, sizeof others);
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &others, NULL, sizeof others);
    sys(SYS_tgkill, thread->real_process_id, thread->real_id, number);
    for (;;) /* The first process of a namespace cannot kill itself. */
        sys(SYS_exit_group, 128 + number);
}

long on_exit_call(Thread *thread, Call *call)
{
    int status = (int)call->arguments[0];

    if (!signals_block_async())
        return CALL_NOT_STARTED;

    if (call->number == SYS_exit && !thread->borrows_memory) {
        futexes_abandon(thread);
        end_hooks(thread);
        signals_block_all();

        /* The last thread keeps the lock, so no other may need it from here on. */
        if (--living_threads > 0)
            exit_thread(&thread->is_taken, status);
        signals_set_mask(thread, ALL_SIGNALS);
    }

    world->summary.processes_failed += (u8)status != 0;
    process_end(thread);
    return call_directly(call);
}
