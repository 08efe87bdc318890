/* callgrind_file.h - an execution in Callgrind's format, for KCachegrind and callgrind_annotate. */
#pragma once

#include "worker/explain/execution.h"

GString *callgrind_file_new(const Execution *execution, const char *command);
