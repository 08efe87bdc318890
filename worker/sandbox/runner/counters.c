/* counters.c - count events in the command's process tree, through perf_event_open. */
#include "worker/sandbox/runner/runner.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

static int descriptors[SHEET_MAX_COUNTERS];

/* They are opened on the runner, which executes nothing, so only its children turn them on. */
bool counters_open(const Sheet *sheet)
{
    for (uint32_t i = 0; i < sheet->counter_count; i++) {
        struct perf_event_attr event = {
            .size = sizeof event,
            .type = sheet->counter_types[i],
            .config = sheet->counter_configs[i],
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .disabled = 1,
            .inherit = 1,
            .enable_on_exec = 1,
            .exclude_kernel = 1,
            .exclude_hv = 1,
        };
        descriptors[i] = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptors[i] < 0)
            return false;
    }
    return true;
}

/* A counter that had to share the hardware has missed events, and a scaled guess is no count. */
bool counters_read(Sheet *sheet)
{
    for (uint32_t i = 0; i < sheet->counter_count; i++) {
        struct {
            uint64_t value, time_enabled, time_running;
        } reading;

        if (read(descriptors[i], &reading, sizeof reading) != sizeof reading ||
            reading.time_running < reading.time_enabled)
            return false;
        sheet->counters[i] = reading.value;
    }
    return true;
}
