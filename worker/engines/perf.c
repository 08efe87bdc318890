#include "worker/engines/perf.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static const Counter instructions = { PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS };

bool perf_can_count(Counter event)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = event.type,
        .config = event.config,
        .disabled = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    long counter = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return counter >= 0 && close((int)counter) == 0;
}

static bool probe(GError **error)
{
    if (perf_can_count(instructions))
        return true;

    if (errno == EACCES || errno == EPERM)
        return fail(error, ERROR_UNAVAILABLE,
                    "the hardware counters are locked; run: sysctl kernel.perf_event_paranoid=2");
    return fail(error, ERROR_UNAVAILABLE, "this machine has no hardware instruction counter");
}

static char *describe(bool native_cpu G_GNUC_UNUSED)
{
    g_autofree char *cpu = engine_describe_cpu();
    return g_strconcat("user-mode instructions retired\n", cpu, NULL);
}

bool perf_count_event(const Launcher *launcher, const Counting *counting, Counter event,
                      Count *count, GError **error)
{
    if (counting->measure) {
        count->refusal = g_strdup("hardware counters cannot count within one function");
        return true;
    }

    /* Nothing is pinned here, so each repeat must draw its own luck. */
    Launch launch = {
        .arguments = counting->command,
        .counters = &event,
        .counter_count = 1,
        .randomises_addresses = counting->seed != 0,
    };
    if (!launcher->run(launcher, &launch, &count->ending, error))
        return false;

    count->instructions = count->ending.counters[0];
    return true;
}

static bool count_instructions(const Launcher *launcher, const Counting *counting, Count *count,
                               GError **error)
{
    return perf_count_event(launcher, counting, instructions, count, error);
}

const Engine perf_engine = {
    .name = "perf",
    .probe = probe,
    .describe = describe,
    .count = count_instructions,
};
