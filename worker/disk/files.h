/* files.h - folders that a build has had its way with. No symbolic link leads us out of one. */
#pragma once

#include "core/error.h"

#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int Descriptor;

/* Makes the folder, and those above it, for our eyes only. */
bool files_make_folder(const char *path, GError **error);

/* Removes a file or a whole folder, whatever its modes and depth. */
void files_remove(const char *path);

/* Writes a file whole or not at all, but does not wait for the disk. */
bool files_replace(const char *path, const char *bytes, size_t size);

/* The bytes that a folder takes on disk. */
guint64 files_size(const char *path);
guint64 files_count(const char *path);

/* Visits the root and all that is under it, in the order of their names. A folder is entered
 * if its visit returns true. */
void files_walk(const char *root, bool (*visit)(const FTSENT *entry, void *data), void *data);

/* Whether the path is the folder's own, or that of something under it. */
bool files_is_within(const char *path, const char *folder);

/* Opens a regular file for reading, as if `root` were the root of the file system; else -1. */
int files_open_within(const char *root, const char *path);

/* Whether there is anything of that name, a link included. */
bool files_exist_within(const char *root, const char *path);

/* The content of a regular file in a folder that a command wrote; NULL if it is anything else. */
GMappedFile *files_map(const char *folder, const char *name);

/* Whether two such files both exist, with the same content. */
bool files_are_equal(const char *folder, const char *name, const char *other_folder,
                     const char *other_name);

/* The same for two descriptors, which may be -1. */
bool files_have_same_content(int one, int other);

/* For keys that a command chooses, such as paths. It frees them. */
GHashTable *files_new_table(void);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)
