/* export.h - send results to a server, and restore what `tare export` wrote. */
#pragma once

#include "cli/link.h"

/* With those of the facts that an upload takes: commit, parent, branch and the like. */
GString *upload_path(const Link *link, const char *format, const json_t *facts);
json_t *upload_send(const Link *link, const char *path, GBytes *file, GError **error);

/* Maps the file, which may be larger than memory. */
GBytes *export_read(const char *path, GError **error);

/* Whether it is an export, and not one run that names no commit. */
bool export_is_whole_project(GBytes *file);

/* Returns the exit status. */
int export_restore(const Link *link, GBytes *file, GError **error);
