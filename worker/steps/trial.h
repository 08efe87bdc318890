/* trial.h - one benchmark on one side. Each run starts from a fresh copy of the build.
 *
 * A run that fails is reported, and ends the trial: later runs do nothing. The functions return
 * false only if the job cannot go on.
 */
#pragma once

#include "worker/explain/execution.h"
#include "worker/steps/job.h"

typedef struct {
    const Job *job;
    const Side *side;
    const Benchmark *benchmark;

    char *setup;        /* The layer that its set-up wrote, or NULL. */
    char *failure;      /* The reason, as reported. */
    guint64 first_time; /* Of its first native run, in ns. */
} Trial;

bool trial_set_up(Trial *trial, GError **error);

/* Runs it natively for the first time, which also warms the machine's caches. Adds those of the
 * watched files that it opens to the set. */
bool trial_try(Trial *trial, const char *const *watched, GHashTable *opened, GError **error);

/* Runs it natively. */
bool trial_time(Trial *trial, Ending *ending, GError **error);

/* What one counted run showed. */
typedef struct {
    guint64 instructions;
    bool is_threaded;
    Execution *execution; /* If a profile was wanted, and the engine makes them. */
} Reading;

/* The trial fills in the command and the CPU. */
bool trial_count(Trial *trial, Counting counting, Reading *reading, GError **error);

void trial_clear(Trial *trial);
void reading_clear(Reading *reading);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)
