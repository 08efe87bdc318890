/* paths.h - files under /proc and /sys that would show the translator, or differ between runs. */
#pragma once

#include "worker/translator/thread.h"

/* Rewrites a pinned id in a path under /proc, and /proc/self/exe if links are to be followed. */
void path_make_real(const Thread *thread, char path[PATH_SIZE], bool follows_links);

/* machine.c: in bytes. */
u64 machine_memory(void);

/* made_up.c: opens a file with pinned contents. Returns false if the path is not one of those.
 * A file of the process's own is named as in "self/maps". */
bool made_up_open(Thread *thread, const char *path, int flags, long *result);
