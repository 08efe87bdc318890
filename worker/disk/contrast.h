/* contrast.h - where two sides' files differ, and by how much. */
#pragma once

#include "worker/disk/stack.h"

/* Each includes those before it. */
typedef enum {
    CONTRAST_NONE,
    CONTRAST_CONTENT,
    CONTRAST_STATUS, /* Its size, or a time that somebody set. */
    CONTRAST_ACCESS, /* Its mode, or where a link leads. */
    CONTRAST_KIND,   /* Whether it exists, and as what. */
} Contrast;

/* From a path inside the sandbox to its Contrast. */
typedef GHashTable Contrasts;

Contrasts *contrasts_new(void);
void contrasts_add(Contrasts *contrasts, const char *path, Contrast contrast);

/* Reads no layer that the stacks share. */
Contrasts *contrasts_of_stacks(const Stack *base, const Stack *head);

/* The paths that are no folder on either side. */
GStrv contrasts_list_files(Contrasts *contrasts, const Stack *base, const Stack *head);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contrasts, g_hash_table_unref)
