/* toolchains.h - find the user's own toolchains outside /usr, for commands on their own machine. */
#pragma once

#include "worker/workshop/workshop.h"

/* Adds the folders of those that come first in PATH, and that the project at or above `folder`
 * seems to use, after the mounts that the user named. A folder holds one toolchain and nothing else
 * of the user's. An image brings its own. */
void toolchains_mount(WorkshopOptions *options, const char *folder);

/* The top of the work tree that `folder` is in; else the folder itself. */
char *project_root(const char *folder);
