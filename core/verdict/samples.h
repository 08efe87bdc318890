/* samples.h - what the repeats of one side showed: {benchmark: {metric: [a value for each]}}.
 *
 * One run shows the same, with a number in place of each list. A harness's cases and a program's
 * timers are benchmarks of their own here.
 */
#pragma once

#include "core/json.h"
#include "core/verdict/difference.h"

#define MAX_SAMPLES MAX(MAX_REPEATS, MAX_TIMED_PAIRS)

/* In one run, and in characters. */
#define MAX_CASES 20000
#define MAX_CASE_NAME 1000

void run_set(json_t *run, const char *benchmark, const char *metric, double value);

/* How many repeats they hold; 0 if they are not samples at all. */
size_t samples_count(const json_t *samples);

/* Returns false, and adds nothing, if the run has other benchmarks than the earlier ones. */
bool samples_add(json_t *samples, const json_t *run);

/* A copy of the first `count` repeats. */
json_t *samples_take(const json_t *samples, size_t count);

bool samples_have(const json_t *samples, const char *benchmark, const char *metric);

/* Copies the first `count` of one row's values. */
void samples_get(const json_t *samples, const char *benchmark, const char *metric, size_t count,
                 double *values);

typedef struct {
    double base[MAX_SAMPLES], head[MAX_SAMPLES];
} PairStore;

/* One row's first `count` values on both sides, which live in `store`. */
Pairs samples_pair(const json_t *base, const json_t *head, const char *benchmark,
                   const char *metric, size_t count, PairStore *store);
