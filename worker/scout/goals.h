/* goals.h - do without the benchmarks that do not build, so that the others are not lost. */
#pragma once

#include "worker/scout/site.h"

/* For a draft whose build has failed. Comments out each benchmark that does not build alone, and
 * takes its goal out of the build. If none builds, the draft stays as it is. Returns whether the
 * build works now. */
bool goals_drop_broken(Site *site, Draft *draft);
