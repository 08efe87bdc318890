/* build.h - check a side out and build it, from clean, through the compiler cache that it may use.
 *
 * Only a trusted commit writes the project's shared cache. Any other tree reads that, and writes a
 * layer: the head its review's, so that later revisions reuse it, and a base one of its own.
 */
#pragma once

#include "worker/steps/job.h"

/* Sets the side's build. If the build fails, the report says why and the side has none. */
bool build_side(const Job *job, Side *side, GError **error);
