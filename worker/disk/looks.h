/* looks.h - what commands have looked at in /tare and /tmp, gathered from their trails.
 *
 * If the two sides differ in none of it, the same command does the same on the other side.
 */
#pragma once

#include "worker/disk/contrast.h"
#include "worker/trail/trail.h"

typedef struct Looks {
    GHashTable *paths;  /* From a real path to its Look bits. */
    bool is_unsure;     /* They may have looked at anything. */
    bool was_disturbed; /* Being watched got in one's way, so it should run again unwatched. */
} Looks;

Looks *looks_new(void);
void looks_free(Looks *looks);

/* The trail is the command's to falsify, but cannot lead us astray. */
void looks_add_trail(Looks *looks, const Trail *trail);

/* `more` is NULL for a run of which nothing is known. */
void looks_add(Looks *looks, const Looks *more);

/* Whether a look could tell the sides apart. Adds the paths by which to the set `met`, if given. */
bool looks_meet(const Looks *looks, Contrasts *contrasts, GHashTable *met);

/* Loading gives NULL if there is no such record. */
bool looks_save(const Looks *looks, const char *file);
Looks *looks_load(const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Looks, looks_free)
