/* lines.h - from an address to the line of source that it was compiled from. */
#pragma once

#include "worker/explain/scopes.h"

typedef struct Lines Lines;

typedef struct {
    const char *file; /* Absolute, where the compiler said so; NULL if unknown. One file is always
                       * the same pointer, which lives as long as the Lines. */
    guint line;
} Place;

/* The binary may be NULL, or have no debug information; then every place is unknown. */
Lines *lines_new(Binary *binary);
void lines_free(Lines *lines);

bool lines_are_known(const Lines *lines);

Place lines_at(Lines *lines, guint64 address);

/* A place, and the function of the source that it is in. */
typedef struct {
    Place place;
    const Scope *function; /* May be NULL. */
} Frame;

/* Appends the address's own frame, then one for each call that inlining has done away with. */
void lines_frames_at(Lines *lines, guint64 address, GArray *frames);

/* From now on, compilation units that use no wanted file are as good as unknown, and their
 * functions are never read. */
void lines_narrow(Lines *lines, bool (*is_wanted)(const char *file, void *data), void *data);

/* Visits each address at which the code of some line begins, with that line. In a unit whose
 * frames have been asked for, also with the lines that it was inlined at. */
void lines_visit(Lines *lines, void (*visit)(guint64 address, Place place, void *data), void *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)
