/* analysis.h - find the changes of a stale track. */
#pragma once

#include "server/store/changes.h"

typedef struct {
    Claim claim;
    gint64 from, to; /* The positions that were looked at: from the first until the second. */
    GArray *shifts;
} Analysis;

/* A Work that only reads, and one that stores what it found and acts on it. A long track takes
 * several rounds. */
bool analysis_find(Transaction *transaction, void *analysis, GError **error);
bool analysis_keep(Transaction *transaction, void *analysis, GError **error);
