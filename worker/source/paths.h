/* paths.h - what a tree has at a path, as a text that differs whenever a program could tell. */
#pragma once

#include "worker/source/source.h"

/* How closely a program looked. Records hold these letters. */
typedef enum {
    SIGHT_NAME = 'n',    /* Whether it is there, its kind, and where a link leads. */
    SIGHT_SIZE = 's',    /* That, and a file's size. */
    SIGHT_CONTENT = 'c', /* That, and a file's bytes. */
    SIGHT_LISTING = 'l', /* That, and the names in a folder. */
    SIGHT_ALL = 'a',     /* All that is under it. */
} Sight;

/* The empty path is the root. No link is followed. NULL if nothing is there. */
char *source_describe_path(Source *source, const char *tree, const char *path, Sight sight);

/* The length of the shortest start of the path that the tree lacks; 0 if it has the path. */
size_t source_find_missing_part(Source *source, const char *tree, const char *path);

/* The files that match git's pathspecs. */
GStrv source_match_paths(Source *source, const char *tree, GStrv patterns, GError **error);
