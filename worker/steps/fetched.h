/* fetched.h - the layers that fetch steps wrote, in the cache.
 *
 * A record lists the paths of its tree that one run looked at. A layer serves any tree that is the
 * same at those paths, so a file that `inputs` omits cannot make it stale.
 */
#pragma once

#include "worker/disk/cache.h"
#include "worker/disk/looks.h"
#include "worker/source/source.h"

typedef struct {
    CacheEntry *layer;
    char *digest; /* Of its files. */
    char *record;
    time_t made;
} Fetched;

typedef struct {
    const char *cache;
    const char *key; /* Of all but the record: whose it is, the command and its inputs. */
    Source *source;
    const char *tree;
} FetchPlace;

/* NULL if no layer serves the tree. */
Fetched *fetched_find(const FetchPlace *place);

/* Takes a scratch entry that a fetch has just written. */
Fetched *fetched_keep(const FetchPlace *place, CacheEntry *written, const Looks *looks,
                      GError **error);

/* A path that it looked at, and at which the trees differ; else NULL. */
char *fetched_find_difference(const Fetched *fetched, Source *source, const char *tree,
                              const char *other_tree);

void fetched_free(Fetched *fetched);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetched, fetched_free)
