/* formats.h - read other tools' results: a file to import, or what a harness printed.
 *
 * Times are in ns and sizes in bytes. Input that is cut short is refused whole. Every error is
 * ERROR_INVALID. No I/O and no shared state, so any thread may call these.
 */
#pragma once

#include "core/error.h"

/* What a tool said about one metric of one benchmark. */
typedef struct {
    char *benchmark, *metric, *unit;
    bool higher_is_better;
    bool states_better; /* Else that is a guess from the metric's name. */
    GArray *samples;    /* Of double: at least one, all finite. */
    double resolution;  /* The step between values that the tool can print; 0 if it is no limit. */
    guint64 iterations; /* Of all the samples together; 0 if the tool does not say. */
} Measurement;

typedef struct {
    GPtrArray *measurements; /* In the order of the input. */
    GPtrArray *failed;       /* The names of the cases that the tool reported as failed. */
} Results;

typedef struct ResultFormat ResultFormat;

/* By name, in any letter case. The error lists the names. */
const ResultFormat *format_find(const char *name, GError **error);
const char *format_name(const ResultFormat *format);

/* A file that holds no measurement is refused. */
Results *format_parse(const ResultFormat *format, const char *bytes, size_t length, GError **error);

/* Finds the results among whatever else a program printed. Either stream may be NULL. Output with
 * failed cases is not refused even if it has no measurement, so look at `failed`. */
Results *format_parse_output(const ResultFormat *format, GBytes *out, GBytes *err, GError **error);

void results_free(Results *results);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
