/* request.h - what a handler is given. Nothing here knows of sockets. */
#pragma once

#include "server/http/reply.h"
#include "server/store/projects.h"
#include "server/store/tokens.h"
#include "server/support/secrets.h"

#include <stdatomic.h>
#include <sys/socket.h>

typedef struct Meter Meter;
typedef struct Throttle Throttle;

/* What lasts from one request to the next. */
typedef struct {
    Database *database;
    Vault *vault;
    Meter *meter;
    Throttle *throttle;
    int lease_seconds;
    atomic_int outage_seconds;
    char *url; /* By which people and review systems reach it, with no final slash. */
} Service;

typedef struct Route Route;

typedef struct {
    const char *(*find)(void *source, const char *name);
    void *source;
} Headers;

typedef struct {
    const Service *service;

    /* As it was sent. */
    const char *method, *path;
    Headers headers;
    const struct sockaddr *peer;
    const char *forwarded_for; /* The last X-Forwarded-For header, or NULL. */
    GString *query_text;
    GBytes *body;

    /* Decoded, and valid UTF-8. */
    GHashTable *query;
    GHashTable *captures; /* What stood for each :name of the route's pattern. */
    const Route *route;
    json_t *json; /* The body, an object, if the route takes it as JSON. */
    gint64 wait_seconds;

    bool is_counted; /* By the throttle, */
    int retry_after; /* which sets this when it refuses. */

    /* Set for the handler, once the request has been admitted. */
    Transaction *transaction;
    Token token;
    const void *prepared; /* What the route's preparation made. */
    gint64 project_id;    /* If the path names a project or a revision. */
    gint64 revision_id;   /* If it names a revision. */
} Request;

void request_init(Request *request, const Service *service, const char *method, const char *path);
void request_clear(Request *request);

/* Takes one parameter of the query, still percent-encoded. `value` may be NULL. */
bool request_add_parameter(Request *request, const char *name, const char *value, GError **error);

/* Percent-decodes a part of a URL. What is not text then is a bad request. */
char *request_decode(const char *encoded, GError **error);

/* NULL if there is none of that name. A header's name has any case, and its value any bytes. */
const char *request_header(const Request *request, const char *name);
const char *request_parameter(const Request *request, const char *name);
const char *request_capture(const Request *request, const char *name);

/* A parameter that is one of the choices, or NULL if it is absent. */
bool request_choice(const Request *request, const char *name, const char *const *choices,
                    const char **value, GError **error);

/* A parameter that is a whole number from `least` on. If it is absent, `value` stays. */
bool request_integer(const Request *request, const char *name, gint64 least, gint64 *value,
                     GError **error);
