/* parts.h - a revision that several workers share: a job for each variant, or shard of one. */
#pragma once

#include "server/jobs/kinds.h"
#include "server/store/parts.h"

/* Takes a worker's {plan, sides}, where the plan is as in core/plan.h. */
JobFinish parts_queue;

JobFinish part_job_finish;
JobGiveUp part_job_give_up;
JobShow part_job_show;
