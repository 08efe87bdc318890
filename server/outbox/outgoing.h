/* outgoing.h - an HTTP request from the server to another.
 *
 * No redirection is followed, so that a credential stays with its host. A message never repeats
 * the URL, which may be a secret. Each thread keeps its connections open.
 */
#pragma once

#include "core/error.h"

#include <stdatomic.h>

typedef struct {
    const char *method, *url;
    const char *const *headers; /* "Name: value", NULL-terminated. */
    const char *body;           /* May be NULL. */
    const atomic_bool *stop;    /* Ends the call with ERROR_CANCELED. */
    bool is_repeatable;         /* Doing it twice does no harm, so a kept connection may serve. */
} Outgoing;

typedef struct {
    long status;
    GString *body;
    GHashTable *headers;
} Answer;

/* Any status is an answer. Getting none is ERROR_UNAVAILABLE. */
Answer *outgoing_call(const Outgoing *outgoing, GError **error);
void answer_free(Answer *answer);

/* `name` is in lower case. NULL if there is no such header. */
const char *answer_header(const Answer *answer, const char *name);

/* The other server's clock, in seconds since 1970. */
gint64 answer_time(const Answer *answer);

/* For how many seconds the other server wants no request; 0 if it set no limit. */
int answer_pause(const Answer *answer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)
