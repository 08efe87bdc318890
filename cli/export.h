/* export.h - send results to a server, and restore what `tare export` wrote. */
#pragma once

#include "cli/link.h"

/* With those of the facts that an upload takes: commit, parent, branch and the like. */
GString *upload_path(const Link *link, const char *format, const json_t *facts);
json_t *upload_send(const Link *link, const char *path, GBytes *file, GError **error);

/* Returns the exit status. */
int export_restore(const Link *link, const char *file, GError **error);
