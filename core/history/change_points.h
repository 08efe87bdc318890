/* change_points.h - where a series of values changes its level.
 * docs/reference/internals.md has the method. */
#pragma once

#include "core/history/cell.h"

typedef struct {
    size_t since, index; /* It happened after the first of these values, up to the second. */
    bool is_drift;
    double before, after;
} ChangePoint;

/* For values with noise of their own. `step` is the finest that their tool prints, or 0; a change
 * of no more than `least` percent is none. Returns ChangePoint, in order. */
GArray *change_points_find(const double *values, size_t count, double step, double least);

/* For counts, which move only when the code does. `is_explained[i]` says that the move to value i
 * is a step, or between things that do not compare. Appends where the other moves add up to more
 * than `least` percent. */
void change_points_add_drift(const Cell *cells, const bool *is_explained, size_t count,
                             double least, GArray *points);
