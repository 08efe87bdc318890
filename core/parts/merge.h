/* merge.h - one report from those of a revision's parts.
 *
 * The shards of a variant add up to the report that one worker would have made. A part that has
 * nothing to show is a failure, so the whole is never "unchanged" without it.
 */
#pragma once

#include "core/json.h"

/* `pieces` is a list of {part, report}, in the plan's order. The reports are used up. */
json_t *report_merge(const json_t *pieces);

/* Adds what one part's benchmarks executed of the patch to what the others' did. */
void report_merge_reach(json_t *whole, const json_t *report);
