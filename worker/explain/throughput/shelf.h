/* shelf.h - answers that LLVM's tools gave, kept on disk between jobs.
 *
 * An answer that cannot be kept or read is only asked for again. The shelf may be NULL throughout.
 */
#pragma once

#include "core/json.h"

typedef struct Shelf Shelf;

/* `owner` is any text that tells a project from others: projects share no shelf. */
Shelf *shelf_open(const char *cache, const char *owner);
void shelf_close(Shelf *shelf);

/* The key is a digest of all that the answer depends on. */
json_t *shelf_find(const Shelf *shelf, const char *key);
void shelf_keep(Shelf *shelf, const char *key, const json_t *answer);

/* A reader's shelf calls on the worker, which replies from its own. */
Shelf *shelf_open_inside(void);
json_t *shelf_serve(void *shelf, const json_t *call);
