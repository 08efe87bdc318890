/* listing.h - the patch in the report: each line with its cost, and those that nothing executed. */
#pragma once

#include "worker/explain/blame/changes.h"

/* Fills the report's "diff" and "unexecuted". */
/* `changes` is NULL if nothing ran. */
void listing_report(json_t *report, const Diff *diff, Changes *changes);
