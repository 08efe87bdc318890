/* submodules.h - give each side its submodules, at its own commits. */
#pragma once

#include "worker/steps/job.h"

/* Sets the tree of each side to one with the submodules inside, and lists those that move. If it
 * cannot, the report says why, and `is_whole` is false. */
bool submodules_graft(Job *job, bool *is_whole, GError **error);

/* The tree that a trusted commit has, with its submodules. */
Graft *submodules_graft_trusted(const Job *job, GError **error);

/* One that stays empty on both sides would make its move look like no change. */
void submodules_check_empty(const Job *job);
