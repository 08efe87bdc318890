/* leased.h - do a leased job: fetch the repository, find both sides and weigh them. */
#pragma once

#include "worker/lease.h"
#include "worker/workshop.h"

/* Returns the report. An error is a refusal, ERROR_CANCELED, or the machine's fault. */
json_t *weigh_leased(Workshop *workshop, Lease *lease, GError **error);
