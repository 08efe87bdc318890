/* revision.h - the job that weighs a revision. */
#pragma once

#include "server/store/job_kind.h"

JobFinish revision_job_finish;
JobGiveUp revision_job_give_up;
JobShow revision_job_show;

/* The report of an outcome that is {report}, borrowed. */
const json_t *revision_job_report(const json_t *outcome, GError **error);
