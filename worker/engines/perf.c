#include "worker/engines/perf.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

G_STATIC_ASSERT(EVENT_COUNT <= MAX_COUNTERS);

#define HARDWARE(name) { PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name }
#define SOFTWARE(name) { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name }
#define CACHE(cache, operation, result)                                                           \
    { PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                              PERF_COUNT_HW_CACHE_RESULT_##result << 16 }

/* Context switches happen in the kernel, where a user's counter may not look. They come from the
 * kernel's accounts of each process instead. */
#define ACCOUNTED ONLY(EVENT_CONTEXT_SWITCHES)

static const Counter counters[EVENT_COUNT] = {
    [EVENT_INSTRUCTIONS] = HARDWARE(INSTRUCTIONS),
    [EVENT_L1D_LOAD_MISSES] = CACHE(L1D, READ, MISS),
    [EVENT_L1D_STORE_MISSES] = CACHE(L1D, WRITE, MISS),
    [EVENT_L1I_LOAD_MISSES] = CACHE(L1I, READ, MISS),
    [EVENT_DTLB_LOAD_MISSES] = CACHE(DTLB, READ, MISS),
    [EVENT_DTLB_STORE_MISSES] = CACHE(DTLB, WRITE, MISS),
    [EVENT_ITLB_LOAD_MISSES] = CACHE(ITLB, READ, MISS),
    [EVENT_BRANCH_MISSES] = HARDWARE(BRANCH_MISSES),
    [EVENT_LOADS] = CACHE(L1D, READ, ACCESS),
    [EVENT_STORES] = CACHE(L1D, WRITE, ACCESS),
    [EVENT_BRANCHES] = HARDWARE(BRANCH_INSTRUCTIONS),
    [EVENT_PAGE_FAULTS] = SOFTWARE(PAGE_FAULTS),
    [EVENT_TASK_CLOCK] = SOFTWARE(TASK_CLOCK),
};

/* Starts counting in this thread, or returns -1 with errno set. A pinned counter never shares the
 * hardware: if there is no room for it, it has nothing to read. */
static int open_counter(Event event)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = counters[event].type,
        .config = counters[event].config,
        .pinned = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* As many as the hardware has room for at once, the earlier ones first. */
static EventSet events_that_fit(EventSet events)
{
    int descriptors[EVENT_COUNT];
    size_t opened = 0;
    EventSet fitting = events & ACCOUNTED;

    events_foreach(events & ~ACCOUNTED, event) {
        guint64 value;
        int counter = open_counter(event);
        if (counter < 0)
            continue;

        descriptors[opened++] = counter;
        if (read(counter, &value, sizeof value) == sizeof value)
            fitting |= ONLY(event);
    }

    while (opened > 0)
        close(descriptors[--opened]);
    return fitting;
}

EventSet perf_countable(EventSet events)
{
    EventSet countable = 0;
    events_foreach(events, event)
        countable |= events_that_fit(ONLY(event));
    return countable;
}

static bool probe(GError **error)
{
    errno = 0;
    if (perf_countable(ONLY(EVENT_INSTRUCTIONS)))
        return true;

    if (errno == EACCES || errno == EPERM)
        return fail(error, ERROR_UNAVAILABLE, PERF_IS_LOCKED);
    return fail(error, ERROR_UNAVAILABLE, "this machine has no hardware instruction counter");
}

static char *describe(bool native_cpu G_GNUC_UNUSED)
{
    g_autofree char *cpu = engine_describe_cpu();
    return g_strconcat("user-mode instructions retired\n", cpu, NULL);
}

static bool count_events(const Launcher *launcher, const Counting *counting, Count *count,
                         GError **error)
{
    if (counting->measure) {
        count->refusal = g_strdup("hardware counters cannot count within one function");
        return true;
    }
    EventSet events = events_that_fit(counting->events | ONLY(EVENT_INSTRUCTIONS));
    Counter chosen[EVENT_COUNT];

    /* Nothing is pinned here, so each repeat must draw its own luck. */
    Launch launch = {
        .arguments = counting->command,
        .counters = chosen,
        .randomises_addresses = counting->seed != 0,
    };
    events_foreach(events & ~ACCOUNTED, event)
        chosen[launch.counter_count++] = counters[event];
    if (!launcher->run(launcher, &launch, &count->ending, error))
        return false;

    const guint64 *next = count->ending.counters;
    events_foreach(events, event)
        tally_set(&count->tally, event,
                  ONLY(event) & ACCOUNTED ? count->ending.context_switches : *next++);
    count->instructions = count->tally.counts[EVENT_INSTRUCTIONS];
    return true;
}

const Engine perf_engine = {
    .name = "perf",
    .probe = probe,
    .describe = describe,
    .count = count_events,
};
