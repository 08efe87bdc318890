/* hooks.c - count within one function, and count allocations. */
#include "worker/translator/hooks.h"

#include "worker/translator/cache.h"
#include "worker/translator/calls.h"
#include "worker/translator/signals.h"
#include "worker/translator/world.h"

static void note_measured(Thread *thread)
{
    Hooked *hooked = &thread->hooked;
    u64 total = running_total_of(thread);

    if (hooked->measured_frame)
        hooked->instructions += total - hooked->total_at_entry;
    hooked->total_at_entry = total;
}

static void set_measured_frame(Thread *thread, u64 frame)
{
    if (thread->calls)
        calls_charge(thread);

    note_measured(thread);
    thread->hooked.measured_frame = frame;
    cells_of(thread)->is_measuring = frame != 0;
}

static u64 size_asked_for(const Thread *thread, Hooks hooks)
{
    return (hooks & HOOK_SIZE_FIRST ? thread->registers[RDI] : 1) *
           (hooks & HOOK_SIZE_SECOND ? thread->registers[RSI] : 1) *
           (hooks & HOOK_SIZE_THIRD ? thread->registers[RDX] : 1);
}

/* One that is already inside only recurses, or is one allocator that calls another. */
void hooks_enter(Thread *thread, Hooks hooks)
{
    Hooked *hooked = &thread->hooked;

    hooks_notice_return(thread);
    if (hooks & HOOK_MEASURED && !hooked->measured_frame)
        set_measured_frame(thread, thread->registers[RSP]);

    if (hooks & HOOK_ALLOCATOR && !hooked->allocator_frame && is_counting(thread)) {
        hooked->allocator_frame = thread->registers[RSP];
        hooked->allocations++;
        hooked->bytes += size_asked_for(thread, hooks);
    }
}

static bool has_left(const Thread *thread, u64 frame)
{
    u64 stack_pointer = thread->registers[RSP];

    /* A signal handler may run on a stack of its own. */
    return frame && stack_pointer > frame &&
           is_on_alternate_stack(thread, stack_pointer) <= is_on_alternate_stack(thread, frame);
}

void hooks_notice_return(Thread *thread)
{
    if (has_left(thread, thread->hooked.allocator_frame))
        thread->hooked.allocator_frame = 0;
    if (has_left(thread, thread->hooked.measured_frame))
        set_measured_frame(thread, 0);
}

void hooks_arm(const Thread *thread)
{
    const Hooked *hooked = &thread->hooked;

    if (hooked->allocator_frame)
        *return_slot(thread, hooked->allocator_frame) = routines.hooked_return;
    if (hooked->measured_frame)
        *return_slot(thread, hooked->measured_frame) = routines.hooked_return;
    if (is_measuring())
        cells_of(thread)->is_measuring = hooked->measured_frame != 0;
}

void hooks_report(Thread *thread)
{
    Hooked *hooked = &thread->hooked;

    if (is_measuring()) {
        note_measured(thread);
        world->summary.instructions += hooked->instructions;
    }
    world->summary.heap_allocations += hooked->allocations;
    world->summary.heap_bytes += hooked->bytes;
    hooked->instructions = hooked->allocations = hooked->bytes = 0;
}

void hooks_end_thread(Thread *thread)
{
    thread->hooked.allocator_frame = 0;
    if (thread->hooked.measured_frame)
        set_measured_frame(thread, 0);
}
