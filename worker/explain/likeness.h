/* likeness.h - whether two builds of a file did the same thing, at whatever addresses.
 *
 * In doubt the answer is no, so that a slowdown is not excused as a matter of layout.
 */
#pragma once

#include "worker/explain/execution.h"

/* `path` names a file that differs between the builds. It must have run as code on both sides. */
bool file_did_the_same(const char *path, const Execution *base, const Execution *head);
