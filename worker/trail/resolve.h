/* resolve.h - the step from a system call's path to the trail's entries. */
#pragma once

#include "worker/trail/trail.h"

/* Notes each name on the way along `path` from the descriptor `folder`, and `look` at its end.
 * Leaves the real path in its place, or returns false if it leads into the system, or nowhere. */
bool trail_resolve(const Tracker *tracker, int folder, char path[TRAIL_PATH_SIZE], Look look);

/* The same, but quicker for a path that has been noted before. It leaves nothing of use. */
void trail_note_path(const Tracker *tracker, int folder, char path[TRAIL_PATH_SIZE], Look look);
