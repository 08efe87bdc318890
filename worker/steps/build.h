/* build.h - check a side out and build it, from clean, or find that there is no need.
 *
 * The base's build is kept, with a record of what each stage looked at. Those that saw nothing of
 * the patch would come out the same for the head, so it is laid on top and only the rest are run.
 */
#pragma once

#include "worker/steps/job.h"

/* What either side cannot fetch is in the report, and leaves it without a build. */
bool build_fetch_both(Job *job, GError **error);

/* After its fetch: sets the side's build. If the build fails, the report says why and the side has
 * none. */
bool build_side(const Job *job, Side *side, GError **error);

/* Lets go of all that build_side holds. */
void build_release(Side *side);
