/* manifests.h - which locked dependencies a patch adds, removes or moves. */
#pragma once

#include "core/json.h"

#define MANIFEST_MAX_SIZE (32 << 20)

/* Whether the file's name is that of a lock file that tare reads. */
bool manifest_is_known(const char *path);

/* The report's entries for one file, in the order of their names. A side that lacks the file is
 * NULL. */
json_t *manifest_compare(const char *path, GBytes *base, GBytes *head, GError **error);

/* `from` is NULL for what is added, and `to` for what is removed. */
json_t *manifest_entry_new(const char *kind, const char *file, const char *name, const char *from,
                           const char *to);
