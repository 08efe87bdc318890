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

/* A routine, as called through one chain of calls. */
typedef struct {
    guint parent;           /* Its index, which is lower; a root is its own parent. */
    const Routine *routine; /* NULL if unknown. */
    const Routine *caller;  /* The parent's, unless a switch of stacks has hidden that. */
    guint64 site;           /* The address of its call, or 0. */
    guint64 instructions;   /* Its own. */
} Context;

typedef struct {
    GPtrArray *images;
    GPtrArray *routines; /* The costliest first. */
    GArray *contexts;    /* Empty unless the profile has call stacks. */
    guint64 instructions;
} Execution;

/* Opens the profile's files through the launcher that ran them. */
Execution *execution_new(const Profile *profile, const Launcher *launcher);
void execution_free(Execution *execution);

/* One with the same images and no routines, to be filled with a part of the whole. */
Execution *execution_new_view(const Execution *whole);
Routine *execution_add_routine(Execution *execution, const Image *image, const Symbol *symbol);

const Image *execution_image(const Execution *execution, const char *path);

/* Whether the file comes from the build, and not from the system. */
bool image_is_built(const Image *image);

/* Its name in the source, which its clones share; without a symbol, its file's name in brackets. */
char *routine_name(const Routine *routine);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Execution, execution_free)
