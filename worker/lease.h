/* lease.h - a job while this worker holds it.
 *
 * A thread of its own renews the lease. The server holds each renewal's reply until the next is
 * due, or answers at once when the job is canceled, so the same request brings that news.
 */
#pragma once

#include "worker/client/api.h"

typedef struct Lease Lease;

/* Who works, for which server, and until when. */
typedef struct {
    Endpoint endpoint;
    const char *name;
    const json_t *labels;
    const atomic_bool *drain; /* Take no more jobs. */
    const atomic_bool *stop;  /* Give back the one in hand too. It is never set alone. */
} Shift;

/* Waits for a job, for as long as it takes. Fails if the server refuses this worker, or with
 * ERROR_CANCELED when the shift drains. The arguments must outlive the lease. */
Lease *lease_wait(Api *api, const Shift *shift, const char *environments, GError **error);

/* A job that has not ended goes back to the queue. */
void lease_free(Lease *lease);

/* What the server said of the job; a LeasedJob of server/openapi/workers.yml. */
const json_t *lease_job(const Lease *lease);

/* Those of the worker that holds it. */
const json_t *lease_labels(const Lease *lease);

/* Set when the work should end: the job was canceled, the lease is lost or the worker stops. */
const atomic_bool *lease_canceled(const Lease *lease);

/* For a thread of the job that calls the server by itself: a connection, which stops when the job
 * is canceled, and the lease's own path. */
Api *lease_connect(const Lease *lease);
const char *lease_path(const Lease *lease);

/* Calls a route below the lease's own. A lease that is no longer good is ERROR_CANCELED. */
GBytes *lease_get(Lease *lease, const char *part, int patience, GError **error);
bool lease_put(Lease *lease, const char *part, const json_t *body, int patience, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_free)
