/* transfer.h - one HTTP request with libcurl, on a connection that is kept for the next. */
#pragma once

#include "core/error.h"

#include <stdatomic.h>

typedef struct Link Link;

/* `token` may be NULL. A local server needs neither a proxy nor compression. */
Link *link_new(const char *token, bool is_local);
void link_free(Link *link);

typedef struct {
    const char *method, *url;
    const char *const *headers; /* NULL-terminated. */
    GBytes *body;               /* Or NULL. */
    int silence;                /* For how many seconds the server may say nothing. */
    const atomic_bool *stop;    /* Or NULL. */
    GTimeSpan grace;            /* How long the transfer may go on once `stop` is set. */
} Transfer;

typedef struct {
    long status;
    GTimeSpan retry_after; /* 0 if the server did not say. */
} Heading;

/* Returns the reply's body, whatever its status. The error is ERROR_UNAVAILABLE or ERROR_CANCELED.
 */
GBytes *link_transfer(Link *link, const Transfer *transfer, Heading *heading, GError **error);
