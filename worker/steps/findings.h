/* findings.h - take into the report the lists that a reader wrote for it. None bears on a verdict.
 */
#pragma once

#include "core/json.h"

/* Takes all or, if any is malformed, none. `answer` may be NULL, with the error set. */
bool findings_take(json_t *report, json_t *answer, GError **error);
