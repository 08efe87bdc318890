/* build.h - check a side out and build it, from clean, or find that there is no need.
 *
 * The base's build is kept, with a record of what it looked at. If the patch changes none of that,
 * the head's build would come out the same, so the head is the base's build with the patch on top.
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
