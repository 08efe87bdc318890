/* trial.h - one benchmark on one side. Each run starts from a fresh copy of the build.
 *
 * A run that fails ends the trial: later runs do nothing. The functions return false only if the
 * job cannot go on. They write nothing but the trial, and all but trial_time wait for their turn,
 * so copies of a trial may run at once.
 */
#pragma once

#include "worker/steps/job.h"
#include "worker/steps/reading.h"

typedef struct {
    const Job *job;
    const Side *side;
    const Benchmark *benchmark;

    char *setup;                /* The layer that its set-up wrote, or NULL. */
    char *failure, *log;        /* The reason, and the end of the output. */
    Ending first;               /* Of its first native run. */
    Looks *looks, *setup_looks; /* What its runs and its set-up look at, if that is wanted. */
} Trial;

/* A session on its files, yet to be started. */
Session trial_session(const Trial *trial);

/* Runs the setup, pinned if the engine can, so that random input is the same on both sides. */
bool trial_set_up(Trial *trial, GError **error);

/* Runs it natively for the first time, which also warms the machine's caches. Adds those of the
 * watched files that it opens to the set. If `first` is filled in, it is taken for a guess. */
bool trial_try(Trial *trial, const char *const *watched, GHashTable *opened, GError **error);

/* Runs it natively. */
bool trial_time(Trial *trial, Reading *reading, GError **error);

/* The trial fills in the command, the CPU and the function to measure. */
bool trial_count(Trial *trial, Counting counting, Reading *reading, GError **error);

/* The same, for a run that no verdict rests on. If it fails, the reading stays empty, `problem`
 * says why, and the trial goes on. */
bool trial_observe(const Trial *trial, Counting counting, Reading *reading, char **problem,
                   GError **error);

/* Adds a reading's run to the samples. A run with other cases than the earlier ones fails. */
void trial_add_sample(Trial *trial, json_t *samples, const Reading *reading);

/* The run behind trial_count, with any engine. It judges nothing, so the trial cannot fail by it.
 */
bool trial_run_engine(const Trial *trial, const Engine *engine, Counting counting, Session *session,
                      Count *count, GError **error);

/* Takes over the failure of a copy, unless it has failed already. */
void trial_take_failure(Trial *trial, Trial *copy);

void trial_clear(Trial *trial);
