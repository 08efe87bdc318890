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
    bool is_static;
    char *location;     /* May be NULL. */
    GPtrArray *headers; /* Names and values in turn, or NULL. */
    char *topic;        /* See reply_for_now. */
} Reply;

/* These take over the body. */
Reply *reply_json(unsigned status, json_t *body);
Reply *reply_bytes(const char *type, GBytes *body);
Reply *reply_text(const char *type, char *body);

/* For bytes that last as long as the program. They are compressed only once. */
Reply *reply_static(const char *type, const char *data, size_t size);

Reply *reply_empty(void);

/* application/problem+json, with the status that fits the error. */
Reply *reply_problem(const GError *error);

/* Adds a header. Both strings are copied. */
Reply *reply_with(Reply *reply, const char *name, const char *value);

/* Sets the Location, whose path is below the API's. */
Reply *reply_at(Reply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Marks the reply as one to send only when the request's `wait` is over. If the topic is announced
 * before that, the handler runs again. */
Reply *reply_for_now(Reply *reply, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For news that is of use to one waiter only: TOPIC IN_LINE "name". Each announcement wakes one of
 * those whose lines have the same name. */
#define IN_LINE "\t"

void reply_free(Reply *reply);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)
