/* objects.h - the compiler caches that a side's build may use.
 *
 * Only a trusted commit writes the project's shared cache. Any other tree reads that, and writes a
 * layer: the head its review's, so that later revisions reuse it, and a base one of its own.
 */
#pragma once

#include "worker/steps/job.h"

typedef struct {
    const Job *job;
    CacheEntry *shared, *layer;
    CompilerCache cache; /* For the build's session. */
} Objects;

/* For a side that is checked out in `layer`. Settles whether its results will be reusable. */
bool objects_hold(Objects *objects, const Job *job, Side *side, const char *layer, GError **error);

/* If so, the build must be watched, for the sources that it may generate and delete. */
bool objects_serve_go(const Objects *objects);

/* After the build: whether it has generated sources that Go's cache cannot be trusted with. */
bool objects_may_have_misled(const Objects *objects, const char *layer, const Looks *looks);

void objects_release(Objects *objects);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Objects, objects_release)
