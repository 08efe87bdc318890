/* manifests.h - list the locked dependencies that the patch changes. */
#pragma once

#include "worker/steps/job.h"

/* A file that cannot be read gets a note, since the build is the judge of it. */
bool manifests_report(const Job *job, GError **error);
