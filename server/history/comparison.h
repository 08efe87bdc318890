/* comparison.h - a report from stored results. */
#pragma once

#include "server/store/commits.h"

typedef struct {
    gint64 project_id;
    Commit base, head;       /* A patch's side has only a tree. */
    const char *environment; /* NULL: every variant, or every machine that uploaded. */
    const char *title;
    bool is_of_revisions; /* Then the base is a revision's head, and need not be reusable. */
    bool is_of_uploads;   /* Then only what was uploaded for the head's base counts. */
} Comparison;

/* As JSON text. Sides with nothing in common give an inconclusive one. `summary` may be NULL,
 * or gets all of it but the rows, which are slow to parse. */
GString *comparison_report(Transaction *transaction, const Comparison *comparison,
                           json_t **summary);

/* Those of the side's tree or commit, the one last used first, and one for each environment: the
 * uploads for the side's base, else the commit's own, else the latest for any review. */
GPtrArray *comparison_list_snapshots(Transaction *transaction, gint64 project_id,
                                     const Commit *side);
