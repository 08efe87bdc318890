/* toolchains.h - find the user's own toolchains outside /usr, for `tare compare` to mount. */
#pragma once

#include <glib.h>

/* The folders of those that come first in PATH, and that the project at or above `folder` seems to
 * use. A folder holds one toolchain and nothing else of the user's. */
GStrv toolchains_find(const char *folder);
