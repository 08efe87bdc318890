/* lines.h - from an address to the line of source that it was compiled from. */
#pragma once

#include "worker/explain/binary.h"

typedef struct Lines Lines;

typedef struct {
    const char *file; /* Absolute, where the compiler said so; NULL if unknown. One file is always
                       * the same pointer, which lives as long as the Lines. */
    guint line;
} Place;

/* The binary may be NULL, or have no debug information; then every place is unknown. */
Lines *lines_new(Binary *binary);
void lines_free(Lines *lines);

Place lines_at(Lines *lines, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)
