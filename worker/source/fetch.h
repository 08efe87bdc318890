/* fetch.h - make some of a mirror's refs equal to the remote's. The caller holds the lock. */
#pragma once

#include "worker/source/repository.h"

typedef struct {
    const char *const *refs; /* Full names, or their start and a star. NULL-terminated. */
    const char *commit;      /* If a ref's id starts with this, that ref alone is fetched. */
    char *remote_head;       /* Set to the branch that the remote's HEAD names, if any. */
} Fetch;

/* The mirror's faults are ERROR_FAILED, and the remote's are of other kinds. */
bool fetch_refs(Source *source, Fetch *fetch, GError **error);
