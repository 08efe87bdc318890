/* seal.h - notice that something in the cache is no longer as tare left it.
 *
 * Little there is synced, and cleaners of old files, or people, remove parts of it.
 */
#pragma once

#include "core/error.h"

/* A text that changes with any change in or to the folders in `root`. The files directly in
 * `root` are not part of it. It reads no file's content. */
char *seal_of_folders(const char *root);

/* The same for what a power cut may have damaged: it also changes at each start of the machine. */
char *seal_until_reboot(const char *root);

/* Writes a file with a checksum, whole or not at all, but does not wait for the disk. */
bool seal_write_file(const char *path, const void *bytes, size_t size, GError **error);

/* NULL if the file is missing or damaged. */
GBytes *seal_read_file(const char *path);
char *seal_read_text(const char *path);
