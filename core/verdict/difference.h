/* difference.h - what paired samples say about a change, and whether more of them are needed.
 *
 * Sample i of the base and of the head were taken alike: in the same pinned world for a count, one
 * right after the other for a time. docs/verdicts.md gives the reasoning.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MIN_REPEATS 3
#define MAX_REPEATS 64
#define MAX_TIMED_PAIRS 96

/* Luck comes in lumps: a few repeats can all draw the same lump, and look free of it. So a move is
 * believed only after more repeats, and anything only after more still once luck has shown. */
#define REPEATS_FOR_A_MOVE 6
#define REPEATS_WITH_LUCK 12

/* A row that has not moved, and is uncertain by this many floors, is noisy. */
#define NOISY_FLOORS 5

/* The chance that a report calls any time changed, when none changed by half its floor. */
#define TIME_FALSE_ALARM_RATE 0.002

typedef enum {
    STATUS_UNCHANGED,
    STATUS_REGRESSED,
    STATUS_IMPROVED,
    STATUS_NOISY,
    STATUS_ADDED,
    STATUS_REMOVED,
    STATUS_INCOMPARABLE,
    STATUS_FAILED,
} Status;

typedef struct {
    const double *base, *head;
    size_t count;
} Pairs;

typedef struct {
    Status status; /* Unchanged, regressed, improved or noisy. */
    double base, head;
    double percent;      /* NaN for a change from zero. */
    double best_percent; /* For times: between the quickest run of each side. */
    double threshold;
    bool is_settled; /* More samples would not change the status. */
    bool is_coarse;  /* For counts: it has not moved, but is too small or too roughly printed to
                        tell. */
    size_t repeats;
    size_t least_repeats; /* For counts: fewer would not do, by what has shown so far. */
} Difference;

/* For counts, whose only noise is the luck of the pinned world. The floor is in percent. */
Difference difference_of_counts(Pairs pairs, double floor);

/* How far rounding can move the difference of two printed values. A step is what lies between two
 * that could be printed, or 0; it grows with the value, so each side has its own. */
double difference_step(double base_step, double head_step);

/* For counts that a harness printed. `step` is that of their difference. */
Difference difference_of_printed_counts(Pairs pairs, double floor, double step);

/* For times, whose noise has no known shape. `rows` such rows share the
 * report's false-alarm rate. */
Difference difference_of_timings(Pairs pairs, double floor, size_t rows);

/* For peak memory, in bytes, which wavers by a few pages. */
Difference difference_of_memory(Pairs pairs, double floor);

/* For events, of which `slack` come and go with no change in the work done. */
Difference difference_of_events(Pairs pairs, double floor, double slack);

/* For quantities that are the same every time. */
Difference difference_of_values(double base, double head, double floor);

bool status_has_moved(Status status);
