/* execution.h - a profile laid over its files: which functions ran, and what each cost. */
#pragma once

#include "worker/engines/profile.h"
#include "worker/explain/binary.h"
#include "worker/sandbox/launcher.h"

/* A file whose code ran. */
typedef struct {
    char *path;
    Binary *binary; /* NULL for generated code, and for a file that is gone. */
} Image;

/* A symbol's code, or all of an image's code that has no symbol. */
typedef struct {
    const Image *image;
    const Symbol *symbol;
    GArray *blocks; /* Of Block, with addresses for offsets. */
    guint64 instructions;
} Routine;

typedef struct {
    GPtrArray *images;
    GPtrArray *routines; /* The costliest first. */
} Execution;

/* Opens the profile's files through the launcher that ran them. */
Execution *execution_new(const Profile *profile, const Launcher *launcher);
void execution_free(Execution *execution);

/* Its name in the source, which its clones share; without a symbol, its file's name in brackets. */
char *routine_name(const Routine *routine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)
