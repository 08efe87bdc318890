/* routes.h - the table of routes, and finding a request's route in it. */
#pragma once

#include "server/http/request.h"

typedef enum {
    BODY_NONE,
    BODY_JSON,         /* Whatever its Content-Type says. */
    BODY_JSON_IF_SAID, /* Else bytes. */
    BODY_BYTES,
} BodyKind;

typedef enum {
    GUARD_BY_TOKEN,
    /* The handler checks a signature, and makes its own transactions. An unknown project reaches it
     * too, with an id of 0, and must get the answer of a bad signature, or strangers could learn
     * which projects there are. */
    GUARD_IN_HANDLER,
    GUARD_NONE, /* The same for everybody, so the handler gets no token and no transaction. */
} Guard;

/* A handler runs in a transaction, which can write unless the method is GET. It may run more than
 * once for one request. */
typedef Reply *Handler(Request *request, GError **error);

/* Slow work that needs no database. It is done once, before the transaction holds up any writer. */
typedef struct {
    void *(*make)(const Request *request, GError **error);
    GDestroyNotify free;
} Preparation;

struct Route {
    const char *method;
    /* The dispatcher looks up :project and :revision, and guards them. A last * stands for any
     * rest, unless the path is the API's. */
    const char *pattern;
    Handler *handle;
    Role roles;
    const char *const *parameters; /* NULL-terminated, or NULL. Any other is refused. */
    BodyKind body;
    size_t max_body;
    const Preparation *preparation; /* May be NULL. */
    bool only_claims;               /* Its transaction is TO_CLAIM. */
    Guard guard;
};

/* From server/api/routes.c. Ends with a route that has no method. */
extern const Route routes[];

/* Sets the request's route and captures, or fails with 404 or 405. */
bool route_find(Request *request, GError **error);

/* The methods of a path, for the Allow header. */
char *route_list_methods(const char *path);
