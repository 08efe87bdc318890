/* dispatch.c - what a thread does between leaving the code cache and entering it again. */
#include "worker/translator/calls.h"
#include "worker/translator/cpu.h"
#include "worker/translator/emit.h"
#include "worker/translator/hooks.h"
#include "worker/translator/signals.h"
#include "worker/translator/switch.h"
#include "worker/translator/syscalls.h"

/* The exit's entry is a copy, since another thread may clear the cache once this one is out. */
typedef struct {
    u32 number;
    Exit exit;
    u64 generation;
    Arrival arrival;
} Departure;

static void restore_saved_flags(Thread *thread)
{
    u64 saved = thread->registers[RAX];
    u64 flags = (saved >> 8 & STATUS_FLAGS & ~FLAG_OVERFLOW) | (saved & 1 ? FLAG_OVERFLOW : 0);

    thread->flags = (thread->flags & ~STATUS_FLAGS) | flags;
    thread->registers[RAX] = cells_of(thread)->spills[0];
}

static void complete_exit(Thread *thread, Departure *departure)
{
    const Exit *exit = &departure->exit;
    thread->pc = exit->address;

    if (exit->kind == LINK_CALL) {
        thread->registers[RSP] += 8;
        *return_slot(thread, thread->registers[RSP]) = exit->site;
        departure->arrival = BY_CALL;
    } else if (exit->kind == LINK_SIDE) {
        count_pieces(thread, exit->pieces);
    } else if (exit->kind == EXIT_MISSED) {
        thread->interrupted_at = exit->site;
        marks_recover(thread);
    } else if (exit->kind == EXIT_HOOK) {
        departure->arrival = fragments[exit->fragment].arrival;
    } else if (exit->kind == EXIT_HOT || exit->kind == EXIT_STALE) {
        const Fragment *fragment = &fragments[exit->fragment];
        departure->arrival = fragment->arrival;

        if (exit->saved_flags)
            restore_saved_flags(thread);
        if (exit->kind == EXIT_HOT)
            count_wrap(thread, fragment->counter);
        else
            thread->registers[R11] = cells_of(thread)->spills[1];
    }
}

/* Makes the thread's state the program's own, with nothing half done. */
static Departure depart(Thread *thread)
{
    Departure departure = { .number = thread->exit, .generation = cache_generation };

    if (thread->exit == EXIT_INDIRECT) {
        thread->pc = cells_of(thread)->target;
        departure.arrival = BY_INDIRECT;
    } else if (thread->exit == EXIT_INTERRUPTED) {
        marks_recover(thread);
    } else if (thread->exit != EXIT_NONE) {
        departure.exit = exits[thread->exit];
        complete_exit(thread, &departure);
    }

    if (thread->calls)
        calls_read_log(thread);
    if (departure.exit.kind == EXIT_HOOK)
        hooks_enter(thread, departure.exit.hooks);
    else if (departure.number == EXIT_INDIRECT)
        hooks_notice_return(thread);

    thread->exit = EXIT_NONE;
    atomic_store_explicit(&thread->is_in_cache, false, memory_order_release);
    return departure;
}

/* The instruction was counted with its block, and will run again as a block of its own. */
static void take_back_last_instruction(Thread *thread, const Departure *departure)
{
    u32 piece = departure->exit.pieces.first;

    lock(&translator_lock);
    if (departure->generation == cache_generation) {
        count_pieces(thread, (Pieces){ piece, -1 });
        count_part(thread, piece, piece_at(piece)->instructions - 1);
    } else {
        thread->instructions--;
    }
    unlock(&translator_lock);
}

static void emulate(Thread *thread, const Departure *departure)
{
    const Exit *exit = &departure->exit;

    if (exit->operation != OP_SYSCALL) {
        cpu_emulate(thread, exit->operation, exit->operand);
        return;
    }

    Outcome outcome = syscall_run(thread);
    if (outcome != CALL_DONE)
        thread->pc -= exit->length;
    if (outcome == CALL_POSTPONED)
        take_back_last_instruction(thread, departure);
}

static void raise_obstacle(Thread *thread, Instruction obstacle, bool is_mapped)
{
    if (obstacle.shape.operation == OP_INVALID) {
        signals_raise(thread, SIGILL, ILL_ILLOPN, obstacle.address);
    } else if (obstacle.shape.operation == OP_CUT_OFF) {
        signals_raise(thread, SIGSEGV, is_mapped ? SEGV_ACCERR : SEGV_MAPERR, obstacle.address);
    } else {
        char reason[200];
        format(reason, sizeof reason,
               "the program runs an instruction that the translator does not support, such as a "
               "32-bit system call, a far jump or a use of GS: its bytes start with %08lx",
               (u64)__builtin_bswap32(read_32(obstacle.bytes)));
        refuse(reason);
    }
}

static bool has_exit(const Departure *departure)
{
    return departure->number >= FIRST_EXIT && departure->generation == cache_generation;
}

static void act_on_exit(Thread *thread, const Departure *departure)
{
    const Exit *exit = &departure->exit;

    if (exit->kind == EXIT_HOT && !thread->calls) {
        cache_promote(thread, &fragments[exit->fragment]);
    } else if (exit->kind == EXIT_STALE) {
        cache_drop(&fragments[exit->fragment]);
    } else if (exit->kind == LINK_SIDE) {
        emit_side_exit(departure->number);
    } else if (exit->kind == EXIT_MISSED) {
        prediction_failed(exit->address);
        cache_demote(&fragments[exit->fragment]);
    }
}

/* Needs the lock. Returns false if the program gets a signal instead. */
static bool find_way_in(Thread *thread, const Departure *departure)
{
    cache_make_room();
    if (has_exit(departure))
        act_on_exit(thread, departure);

    Fragment *fragment = cache_translate(thread->pc, departure->arrival);
    if (!fragment) {
        Instruction obstacle = path_obstacle(thread->pc);
        raise_obstacle(thread, obstacle, region_at(obstacle.address));
        return false;
    }

    if (has_exit(departure) && departure->exit.kind <= LINK_CALL)
        link_to(departure->number, fragment);

    thread->resume = fragment_body(fragment) + (departure->exit.kind == EXIT_HOOK ? PATCH_SIZE : 0);
    hooks_arm(thread);
    atomic_store_explicit(&thread->is_in_cache, true, memory_order_relaxed);
    return true;
}

void dispatch(Thread *thread)
{
    Departure departure = depart(thread);

    if (departure.exit.kind == EXIT_EMULATE)
        emulate(thread, &departure);

    for (bool has_way_in = false; !has_way_in;) {
        if (thread->attention && signals_deliver(thread))
            departure = (Departure){ EXIT_NONE };

        lock(&translator_lock);
        has_way_in = find_way_in(thread, &departure);
        unlock(&translator_lock);
    }
}
