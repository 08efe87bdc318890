/* focus.h - the part of a harness's execution that belongs to one of its cases. */
#pragma once

#include "worker/explain/execution.h"

/* What ran under the function that the case is named after, as BM_Lex/64 is after BM_Lex. NULL if
 * there is none that ran enough, or no call stacks. It borrows the execution's images. */
Execution *execution_focus(const Execution *execution, const char *case_name, guint case_count);
