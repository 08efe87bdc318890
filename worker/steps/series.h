/* series.h - a trial's counts, one for each seed from 0 up, begun from a stored result if any. */
#pragma once

#include "worker/steps/trial.h"

typedef struct {
    Trial *trial;
    char *key, *environment;
    GArray *counts; /* Of double. */
    guint stored;   /* How many of them came from the stored result. */
    Reading first;  /* Seed 0's run, with its profile, if it was run now. */
} Series;

Series series_start(Trial *trial);

/* Counts until it has that many, or the trial fails. */
bool series_extend(Series *series, guint length, GError **error);

/* Hands a whole result to the client, if it is a new one. */
void series_keep(const Series *series);

void series_clear(Series *series);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)
