/* weigh.h - from two sides to a report: check out, build, count, compare, time, explain.
 *
 * The worker and `tare compare` both come through here, and differ only in their Client.
 */
#pragma once

#include "worker/steps/weighing.h"

/* A failed build or benchmark gives an inconclusive report. An error is a refusal (the head's
 * tare.yml is malformed), ERROR_CANCELED, or the machine's fault. */
json_t *weigh(Workshop *workshop, const Weighing *weighing, GError **error);
