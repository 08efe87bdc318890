/* reply.h - what a handler answers. */
#pragma once

#include "core/json.h"

#define JSON_TYPE "application/json"

/* For refusals that are HTTP's own, such as 405. The error's code is the status. */
#define HTTP_ERROR (http_error_quark())
GQuark http_error_quark(void);

typedef struct {
    unsigned status;
    const char *type;
    GBytes *body;
    char *location, *allow; /* Headers, or NULL. */
    char *topic;            /* See reply_for_now. */
} Reply;

/* These take over the body. */
Reply *reply_json(unsigned status, json_t *body);
Reply *reply_bytes(const char *type, GBytes *body);
Reply *reply_text(const char *type, char *body);

Reply *reply_empty(void);

/* application/problem+json, with the status that fits the error. */
Reply *reply_problem(const GError *error);

/* Sets the Location, whose path is below the API's. */
Reply *reply_at(Reply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Marks the reply as one to send only when the request's `wait` is over. If the topic is announced
 * before that, the handler runs again. */
Reply *reply_for_now(Reply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

void reply_free(Reply *reply);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)
