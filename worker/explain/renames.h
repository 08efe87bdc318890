/* renames.h - give both sides' routines names under which they can be compared. */
#pragma once

#include "worker/explain/execution.h"

/* From each Routine to its name. One of the base's whose name is gone takes the new name of the
 * head's that has the same code. */
GHashTable *names_align(const Execution *base, const Execution *head);
