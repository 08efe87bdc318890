/* restore.h - read back what `tare export` wrote: a JSON object on each line. */
#pragma once

#include "cli/link.h"

/* Maps the file, which may be larger than memory. */
GBytes *export_read(const char *path, GError **error);

/* Whether it is an export, and not one run that names no commit. */
bool export_is_whole_project(GBytes *file);

/* Returns the exit status. */
int export_restore(const Link *link, GBytes *file, GError **error);
