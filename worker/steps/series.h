/* series.h - a trial's counts, one for each seed from 0 up, begun from a stored result if any. */
#pragma once

#include "worker/steps/trial.h"

typedef struct {
    Trial *trial;
    char *key, *environment;
    json_t *samples;
    size_t length, stored; /* How many repeats it has, and how many came from the stored result. */
    Reading first;         /* Seed 0's run, with its profile, if that has been run now. */
} Series;

Series series_start(Trial *trial);

/* Counts until it has that many repeats, or the trial fails. */
bool series_extend(Series *series, size_t length, GError **error);

/* Makes sure that it has `first`, which a stored result lacks. */
bool series_profile(Series *series, GError **error);

/* How far apart the repeats of a case's count lie, in percent. */
double series_spread(const Series *series, const char *name);

/* Of one case's instructions; NaN if it has no such case. `deviation` may be NULL. */
double series_mean(const Series *series, const char *name, double *deviation);

/* Hands a whole result to the client, if it is a new one. */
void series_keep(const Series *series);

void series_clear(Series *series);
