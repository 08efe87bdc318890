/* analysis.h - one region of llvm-mca's JSON, in the report's words. */
#pragma once

#include "core/json.h"

/* NULL unless the region accounts for each instruction of the assembly: llvm-mca drops those that
 * it does not know. */
json_t *analysis_read(const json_t *output, const json_t *region, const char *assembly);

/* 0 for one that has a problem. */
double analysis_cycles(const json_t *analysis);
