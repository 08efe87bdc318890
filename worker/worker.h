/* worker.h - take jobs from a server, one at a time, and see each to its end. */
#pragma once

#include "worker/lease.h"
#include "worker/workshop/workshop.h"

/* Works until the shift ends. It outlasts a server that is away, and fails only if the server
 * refuses it. Sandboxes die with the thread that calls this. */
bool worker_run(Workshop *workshop, const Shift *shift, GError **error);
