/* chronicle.h - the history's jobs: follow a project's branches, and measure one commit. */
#pragma once

#include "worker/lease.h"
#include "worker/workshop/workshop.h"

json_t *follow_leased(Workshop *workshop, Lease *lease, GError **error);
json_t *measure_leased(Workshop *workshop, Lease *lease, GError **error);
