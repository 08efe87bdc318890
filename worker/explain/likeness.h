/* likeness.h - whether two builds did the same thing, at whatever addresses.
 *
 * In doubt the answer is no, so that a slowdown is not excused as a matter of layout.
 */
#pragma once

#include "worker/explain/execution.h"

/* `files` is the set of those that the runs opened and that differ between the builds. Each must
 * have run as code on both sides. */
bool executions_are_alike(const Execution *base, const Execution *head, GHashTable *files);
