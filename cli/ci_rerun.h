/* ci_rerun.h - keep an old CI job that is run again from canceling its review's newer revision. */
#pragma once

#include "cli/ci.h"
#include "worker/client/api.h"

/* If the job has submitted that head before, and the review has moved on since, it replaces the
 * key with one of the commit's own. A push back to an old head starts a new job, and keeps it. */
bool ci_rerun_choose_review(Api *api, const CiJob *job, const char *project, const char *head,
                            char **review, GError **error);
