/* stages.h - run a side's build, each stage of its script in a layer of its own.
 *
 * The head takes the base's first layers for as long as their stages looked at nothing that the
 * patch changes, which spares most patches `./configure`. Both sides keep to the same stages, since
 * layers show in the order of a folder's entries.
 */
#pragma once

#include "worker/steps/job.h"

/* One way to build a side, and how it went. */
typedef struct {
    GStrv stages;    /* Those to run. */
    bool is_watched; /* Each layer then keeps what its stage looked at. */
    bool is_final;   /* It is whole and on no ground, so its failure is the side's. */

    bool has_failed;
    bool is_void; /* Stages, a cache or being watched may have got in its way: run it again. */
    bool was_disturbed;
} Attempt;

/* Makes the empty layers of `count` stages in a cache entry. Returns the lowest. */
char *stages_make_layers(const CacheEntry *build, guint count, GError **error);

/* The lowest layer holds the checkout by now. A failure goes in the report. */
bool stages_run(const Job *job, Side *side, Attempt *attempt, GError **error);

/* All the layers of a build, the lowest first. */
GPtrArray *stages_list_layers(const CacheEntry *build);

/* How many of those, from the lowest up, come from stages that looked at none of the contrasts. */
guint stages_count_blind(const GPtrArray *layers, Contrasts *contrasts);
