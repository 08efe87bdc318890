/* paths.h - an execution taken apart into the paths that it ran.
 *
 * Each way round a loop is a path, the most travelled first: so a branch in a loop gives two, and
 * an outer loop's path passes once through the inner one. What is left ran straight through.
 */
#pragma once

#include "worker/explain/steps.h"

typedef enum {
    PATH_STRAIGHT,
    PATH_LOOP,
    PATH_DISPATCH, /* A loop through an indirect jump: one case of an interpreter's switch. */
} PathKind;

typedef struct {
    const Routine *routine;
    PathKind kind;
    GArray *steps;      /* Those that can be analysed, from the lowest address on, as they ran. */
    guint64 passes;     /* How many of its steps' executions are this path's. */
    guint64 iterations; /* The executions of the step that ran least, on whichever path. */
    guint64 closing;    /* The address of the jump that leads back to its start. */
    guint repeated;     /* How many string instructions are left out of the steps. */

    char *code;    /* See path_code. */
    double cycles; /* For one pass, once it has been simulated as a loop; else 0. */
} Path;

typedef struct {
    GPtrArray *paths;     /* The heaviest first, in an order that no address decides. */
    guint64 instructions; /* Of the whole execution. */
    guint64 padding;      /* Of those, the ones that cost nothing, */
    guint64 repeated;     /* the string instructions, */
    guint64 unknown;      /* and the ones whose bytes are not to be had. */
} Paths;

/* Leaves out routines that hardly ran. The paths borrow from the execution. */
Paths paths_of(const Execution *execution);
void paths_clear(Paths *paths);

/* The instructions that it executed. */
guint64 path_weight(const Path *path);

/* For mca_analyse; the path keeps it. */
const char *path_code(Path *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Paths, paths_clear)
