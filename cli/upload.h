/* upload.h - send a file of results to a server. */
#pragma once

#include "cli/link.h"

/* With those of the facts that an upload takes: commit, parent, branch and the like. */
GString *upload_path(const Link *link, const char *format, const json_t *facts);
json_t *upload_send(const Link *link, const char *path, GBytes *file, GError **error);
