/* revision.h - the job that weighs a revision. */
#pragma once

#include "server/jobs/kinds.h"

JobFinish revision_job_finish;
JobGiveUp revision_job_give_up;
