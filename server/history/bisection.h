/* bisection.h - narrow each step of a measured track down to one commit, and have that blamed. */
#pragma once

#include "server/store/changes.h"

/* Queues the next jobs for a track whose changes are fresh. Each result makes it stale again. */
void bisection_advance(Transaction *transaction, const Claim *claim);
