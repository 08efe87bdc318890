/* series.h - a trial's counts, one for each seed from 0 up, begun from a stored result if any. */
#pragma once

#include "worker/steps/trial.h"

typedef struct {
    Trial *trial;
    char *key, *environment;
    json_t *samples;
    size_t length, stored; /* How many repeats it has, and how many came from the stored result. */
    Reading first;         /* Seed 0's run, with its profile, if that has been run now. */
    size_t watched;        /* How many repeats, from the first on, are in the trial's looks. */
    bool is_hearsay;       /* It rests on what an untrusted base's own programs recorded. */
    double seconds;        /* That its runs have taken, together. */
} Series;

Series series_start(Trial *trial);

/* Counts until it has that many repeats, or the trial fails. They run at once. */
bool series_extend(Series *series, size_t length, GError **error);

/* The same, and makes sure that it has `first`, which a stored result lacks. */
bool series_extend_with_profile(Series *series, size_t length, GError **error);

/* Drops its samples, and takes the first `length` of the other's. */
void series_copy(Series *series, const Series *other, size_t length);

/* How far apart the repeats of a case's count lie, in percent. */
double series_spread(const Series *series, const char *name);

/* Of one case's instructions; NaN if it has no such case. `deviation` may be NULL. */
double series_mean(const Series *series, const char *name, double *deviation);

/* Hands a whole result to the client, if it is a new one. */
void series_keep(const Series *series);

void series_clear(Series *series);
