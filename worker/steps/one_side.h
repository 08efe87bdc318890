/* one_side.h - count a commit by itself, for the history. It takes the base's part. */
#pragma once

#include "worker/steps/job.h"

/* Builds only if some benchmark has no stored result. The report gains its failures, and
 * `has_results` if any benchmark has one now. */
bool one_side_count(Job *job, GError **error);
