/* ci_gaps.h - ask the server what a CI system does not say of its job. */
#pragma once

#include "cli/ci.h"
#include "worker/client/api.h"

/* Whether its branch is the default one, and when its head was pushed. */
bool ci_fill_gaps(Api *api, CiJob *job, const char *project, GError **error);
