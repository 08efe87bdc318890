/* installed.h - files that the patch changes, of which the system has a copy of its own.
 *
 * A benchmark that runs that copy by mistake finds every patch harmless.
 */
#pragma once

#include "worker/steps/match.h"

/* The names of the built files that differ and are named like one of the system's programs. */
GStrv installed_programs(const Job *job);

/* The system's copy of a changed module, if the benchmark runs its interpreter and reads nothing of
 * that package in the checkout. Else NULL. `variable` is what would lead to the checkout's. */
char *installed_module(const Match *match, const char **variable);
