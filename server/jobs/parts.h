/* parts.h - a revision that several workers share: a job for each variant, or shard of one. */
#pragma once

#include "server/store/job_kind.h"
#include "server/store/parts.h"

/* Takes a worker's {plan, sides}, where the plan is as in core/parts/plan.h. */
JobFinish parts_queue;

JobFinish part_job_finish;
JobGiveUp part_job_give_up;
JobShow part_job_show;
