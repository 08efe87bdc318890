/* verdict.h - write a report: its rows, what went wrong, and the verdict that follows from them. */
#pragma once

#include "core/json.h"
#include "core/metric.h"
#include "core/verdict/difference.h"

const char *status_name(Status status);

/* A report with every member in place, and nothing in them. */
json_t *report_new(void);

/* An inconclusive report for a revision that could not be weighed at all. */
json_t *report_new_unmeasured(const char *reason);

/* Appends to one of the report's lists, and takes the item. */
void report_add(json_t *report, const char *list, json_t *item);

/* A measured amount: whole if it is large, else to two decimals; null if it is not known. */
json_t *report_number(double amount);

void report_add_note(json_t *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `side` is "base" or "head"; the benchmark and the log may be NULL. Any failure keeps the
 * verdict from being unchanged or improved. */
void report_add_failure(json_t *report, const char *side, const char *benchmark, const char *reason,
                        const char *log);

typedef struct {
    const char *benchmark;
    const Metric *metric;
    bool decides;
    Difference difference; /* NaN where a number is not known. */
    const char *reason;
} Row;

/* For a row whose sides were not compared. */
Difference difference_unknown(Status status, double floor);

/* Returns the row as the report holds it, borrowed. */
json_t *report_add_row(json_t *report, const Row *row);

/* Sets the verdict, and for an inconclusive one its reason. */
void report_conclude(json_t *report);

/* Whether it lets a change go in. False for NULL. */
bool verdict_passes(const char *verdict);
