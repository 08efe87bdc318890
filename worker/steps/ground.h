/* ground.h - a large project's kept checkout. A side's layer then holds only what differs from it.
 *
 * No command ever writes to it, so any of the project's trees will do, trusted or not.
 */
#pragma once

#include "worker/steps/job.h"

/* Gives the side a ground, unless it shuns one or its tree is quickly written whole. A refusal is
 * the tree's. */
bool ground_choose(const Job *job, Side *side, GError **error);
void ground_release(Side *side);

/* Makes a layer of the side's files, or of those that differ from the tree `over` if given. */
bool ground_check_out(const Job *job, const char *over, const char *tree, const char *layer,
                      GError **error);
