/* noise.h - how much an imported series wavers, and what two of its values say given that. */
#pragma once

#include "core/history/cell.h"
#include "core/verdict/difference.h"

/* How many earlier points tell a series' noise. Among too few, real changes would pass for it. */
#define RECENT_POINTS 30
#define MIN_RECENT_POINTS 8

typedef struct {
    double deviation; /* Of one value. */
    size_t degrees;   /* Of freedom; 0 if there were too few values to tell. */
} Noise;

/* From the differences of neighbours, less those so large that they must be steps. */
Noise noise_of_values(const double *values, size_t count);

/* The same for a value near `level`, since noise grows and shrinks with the value. */
Noise noise_at_level(const double *values, size_t count, double level);

/* Student's quantiles for one report, whose rows share a false-alarm rate. */
#define MAX_DEGREES 60
typedef struct {
    size_t rows;
    double quantiles[MAX_DEGREES + 1];
} Strictness;

/* The floor is in percent. A rise is called regressed, whichever way is better. */
Difference difference_of_imports(const Cell *base, const Cell *head, Noise noise, double floor,
                                 Strictness *strictness);
