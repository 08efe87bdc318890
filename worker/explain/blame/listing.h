/* listing.h - the patch in the report: each line with its cost, and those that nothing executed.
 *
 * It lasts for a whole job, and collects the marks of all benchmarks.
 */
#pragma once

#include "core/diff.h"
#include "core/json.h"

typedef struct {
    Diff *diff;
    GBytes *packed_diff; /* For readers. */
    GByteArray *marks;   /* A Mark for each changed line. */
    json_t **costs;      /* For each, from benchmark to instructions, or NULL. */
    bool is_partial;     /* Some benchmark's marks are missing, so no line is known not to run. */
} Listing;

/* Takes the diff. */
Listing *listing_new(Diff *diff);
void listing_free(Listing *listing);

/* Adds what marks_describe gave in a reader. Marks that are NULL or malformed are missing. */
void listing_add_marks(Listing *listing, json_t *marks);

/* Fills the report's "diff" and "unexecuted". */
void listing_report(const Listing *listing, json_t *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)
