/* reading.h - what one run of a benchmark showed, the timers inside its program included. */
#pragma once

#include "core/verdict/samples.h"
#include "worker/steps/job.h"

typedef struct {
    json_t *run;         /* As in core/verdict/samples.h. */
    json_t *resolutions; /* From a case to the step between the values that its harness prints. */
    guint64 instructions;
    double seconds; /* That it took to count. */
    bool is_threaded, has_read_clock, has_heap;
    guint64 heap_allocations, heap_bytes;
    guint failed_processes, crashed_processes;
    GBytes *profile; /* If one was wanted, and the engine makes them. Only readers read it. */
} Reading;

/* Adds the cases that the harness printed, with its times as `metric`. The error is a phrase that
 * goes after the benchmark's name. */
bool reading_add_cases(Reading *reading, const Job *job, const Benchmark *benchmark,
                       const Session *session, const char *metric, GError **error);

/* The same for the instructions of the timers that tare.h wrote, if it wrote any. */
bool reading_add_timers(Reading *reading, const Job *job, const Benchmark *benchmark,
                        const Session *session, GError **error);

void reading_clear(Reading *reading);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
