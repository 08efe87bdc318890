/* survey.h - one side's execution in terms of the repository's files, functions and lines. */
#pragma once

#include "worker/explain/blame/changes.h"
#include "worker/explain/execution.h"
#include "worker/explain/lines.h"

/* A function of the source, whether or not it was inlined. Both sides share it. */
typedef struct {
    char *name, *short_name; /* With and without its namespace. */
    SourceFile *file[2];     /* NULL on a side where it did not run. */
    guint first_line[2], last_line[2];
    Change *change; /* One that lies within it, once that is known. */
} Function;

typedef struct {
    SourceFile *file;
    guint line;
    Function *function; /* May be NULL. */
} Spot;

/* Instructions of one routine that come from the same line, inlined through the same calls. */
typedef struct {
    guint64 start, end;
    guint first_spot, spot_count; /* The innermost first; only those in the repository. */
    double instructions, cycles;
} Stretch;

typedef struct {
    const Execution *execution;
    SideName side;
    GArray *spots;
    GHashTable *stretches; /* From each routine that touches the repository to its Stretches. */
    bool lacks_lines;      /* A file of the build ran, and none of them has debug information. */
} Survey;

/* From a function's identity to the Function. */
GHashTable *functions_new(void);

/* For the head, it also marks which changed lines ran. */
Survey *survey_new(Changes *changes, GHashTable *functions, const Execution *execution,
                   SideName side);
void survey_free(Survey *survey);

/* The routine's stretch that holds the address, or NULL. */
const Stretch *survey_stretch_at(const Survey *survey, const Routine *routine, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
