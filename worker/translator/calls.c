/* calls.c - follow a thread's events with a stack of frames, and grow its tree of calls. */
#include "worker/translator/calls.h"

#include "worker/translator/counters.h"
#include "worker/translator/regions.h"
#include "worker/translator/world.h"

/* A block logs at most 255 events before it leaves, so this is only ever touched in part. */
#define MAX_EVENTS (32 * MB)

#define MAX_FRAMES (256 * KB)
#define BUCKETS (2 * MB)

#define ROOT 0

/* A call from one context. It leads to a context of its own, or in a recursion back to an earlier.
 */
typedef struct {
    u64 site, target;
    u32 parent, context, next;
    u64 instructions;
} Edge;

typedef struct {
    u64 stack_pointer; /* At the function's entry. */
    u32 context;
} Frame;

typedef struct Calls {
    u64 total; /* At the last event. */
    u32 depth, edge_count;
    u32 buckets[BUCKETS];
    Frame frames[MAX_FRAMES];
    Edge edges[MAX_EDGES];
    Event log[MAX_EVENTS];
} Calls;

void calls_prepare(Thread *thread)
{
    long mapped = sys(SYS_mmap, 0, sizeof(Calls), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (is_error(mapped))
        refuse("the translator could not get memory for call stacks");

    thread->calls = (Calls *)mapped;
    thread->calls->frames[0].stack_pointer = UINT64_MAX;
    thread->calls->edge_count = 1;
    thread->next_event = thread->calls->log;
}

static bool is_same_call(const Edge *edge, u64 site, u64 target)
{
    return edge->site == site && edge->target == target;
}

static u32 enter(Calls *calls, u32 parent, u64 site, u64 target)
{
    /* Contexts that were made together are used together, so their buckets lie together. */
    u64 hash = (site * 31 + target) * 0x9e3779b97f4a7c15 >> 40;
    u32 *bucket = &calls->buckets[(parent == ROOT ? hash : parent + hash % 512) % BUCKETS];

    for (u32 i = *bucket; i; i = calls->edges[i].next) {
        if (calls->edges[i].parent == parent && is_same_call(&calls->edges[i], site, target))
            return calls->edges[i].context;
    }
    if (calls->edge_count == MAX_EDGES)
        return parent;
    if (calls->edge_count > MAX_EDGES / 2 && parent != ROOT)
        return enter(calls, ROOT, site, target);

    u32 earlier = parent;
    while (earlier != ROOT && !is_same_call(&calls->edges[earlier], site, target))
        earlier = calls->edges[earlier].parent;

    u32 index = calls->edge_count++;
    calls->edges[index] =
        (Edge){ site, target, parent, earlier != ROOT ? earlier : index, *bucket };
    *bucket = index;
    return calls->edges[index].context;
}

static void charge(const Thread *thread, u64 total)
{
    Calls *calls = thread->calls;

    if (is_counting(thread))
        calls->edges[calls->frames[calls->depth].context].instructions += total - calls->total;
    calls->total = total;
}

/* Frames go by the stack pointer, which also covers longjmp and exceptions. */
static void follow(const Thread *thread, const Event *event)
{
    Calls *calls = thread->calls;
    const Site *site = &sites[event->site];
    u64 target = site->target ?: event->target;

    charge(thread, event->total);
    while (calls->frames[calls->depth].stack_pointer <
           event->stack_pointer + (site->kind == SITE_RETURN))
        calls->depth--;

    Frame *top = &calls->frames[calls->depth];
    if (site->kind == SITE_CALL && calls->depth + 1 < MAX_FRAMES) {
        top[1] =
            (Frame){ event->stack_pointer - 8, enter(calls, top->context, site->address, target) };
        calls->depth++;
    } else if (site->kind == SITE_JUMP && top->stack_pointer == event->stack_pointer &&
               (target < site->start || target >= site->end)) {
        top->context = enter(calls, top->context, site->address, target);
    }
}

void calls_read_log(Thread *thread)
{
    Calls *calls = thread->calls;

    for (const Event *event = calls->log; event < thread->next_event; event++)
        follow(thread, event);
    thread->next_event = calls->log;
}

void calls_charge(const Thread *thread)
{
    charge(thread, cells_of(thread)->lanes[0]);
}

static ProfileEntry place_of(u64 address, u64 value)
{
    const Region *region = region_at(address);
    u16 source = region ? region->source : 0;
    return (ProfileEntry){ address - sources[source].bias, value, CALL_ENTRY, source };
}

size_t calls_report(Thread *thread, ProfileEntry *entries)
{
    Calls *calls = thread->calls;
    ProfileEntry *next = entries;
    calls_charge(thread);

    /* Contexts get numbers without gaps, which are kept in the log while it is empty. */
    u32 *numbers = (u32 *)calls->log;
    for (u32 i = 0; i < calls->edge_count; i++) {
        const Edge *edge = &calls->edges[i];
        if (edge->context != i)
            continue;

        numbers[i] = (next - entries) / 2;
        *next++ = place_of(edge->target, edge->instructions);
        *next++ = place_of(edge->site, numbers[i] - numbers[edge->parent]);
    }
    return next - entries;
}

void calls_zero(Thread *thread)
{
    Calls *calls = thread->calls;

    for (u32 i = 0; i < calls->edge_count; i++)
        calls->edges[i].instructions = 0;
    calls->total = 0;
    thread->next_event = calls->log;
}
