/* narrow.h - hold a job to its part of the revision, and each step to its limits. */
#pragma once

#include "worker/steps/job.h"

/* Takes the recipes as their files have them. Fails if the part cannot be measured. */
bool narrow_job(Job *job, GError **error);
