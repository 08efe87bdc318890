/* worker.h - take jobs from a server, one at a time, and see each to its end. */
#pragma once

#include "worker/client/api.h"
#include "worker/workshop.h"

/* Works until `stop` is set, and then gives its job back. It outlasts a server that is away, and
 * fails only if the server refuses it. Sandboxes die with the thread that calls this. */
bool worker_run(Workshop *workshop, const Endpoint *endpoint, const atomic_bool *stop,
                GError **error);
