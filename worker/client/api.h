/* api.h - call a tare server's REST API. The worker and the command line both come through here.
 *
 * A refusal comes back as the kind of error that the server gave, with its words. A server that is
 * out of reach or failing is ERROR_UNAVAILABLE. One thread uses an Api at a time.
 */
#pragma once

#include "core/json.h"

#include <stdatomic.h>

/* Seconds of patience that never run out. */
#define FOR_EVER G_MAXINT

typedef struct {
    const char *server;
    const char *token; /* May be NULL. */
    bool is_local;     /* On this machine, whatever its address, so never behind a proxy. */
} Endpoint;

/* Reads TARE_SERVER and TARE_TOKEN. */
bool endpoint_from_environment(Endpoint *endpoint, GError **error);

/* The same for reading, which a public project allows without a token. */
bool endpoint_for_reading(Endpoint *endpoint, GError **error);

typedef struct Api Api;

/* Once `stop` is set, a call that waits or would be tried again ends with ERROR_CANCELED, and any
 * other has a few seconds left. It may be NULL. */
Api *api_new(const Endpoint *endpoint, const atomic_bool *stop, GError **error);
void api_free(Api *api);

/* The same server and token, for another thread. */
Api *api_copy(const Api *api, const atomic_bool *stop);

/* The patience of calls that name none. */
void api_set_patience(Api *api, int seconds);

const char *api_server(const Api *api);
const char *api_token(const Api *api);

typedef struct {
    const char *method;
    const char *path;   /* Below /api/v1, percent-encoded, with any query. */
    const json_t *json; /* The body: this, or a patch, or none. */
    GBytes *patch;
    int wait;     /* How many seconds the server may hold its reply. */
    int lateness; /* How many more until it is taken for gone; 0 is the usual. */
    int patience; /* For how many seconds to try again while the server is unavailable. */
} Call;

GBytes *api_fetch(Api *api, const Call *call, GError **error);

/* The same for a JSON reply. One with no content gives JSON's null. */
json_t *api_call(Api *api, const Call *call, GError **error);

/* The first `limit` rows of a list, over as many pages as that takes. `name` is the list's. */
json_t *api_list(Api *api, const char *path, const char *name, size_t limit, GError **error);

char *api_url(const Api *api, const char *path);

/* Adds `name=value` to the path's query, unless the value is NULL. */
void api_add_parameter(GString *path, const char *name, const char *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Api, api_free)
