/* gitmodules.h - what a tree's .gitmodules says. */
#pragma once

#include "worker/source/repository.h"

typedef struct {
    char *name, *path, *url; /* The last two may be NULL. */
    bool is_left_out;
} Module;

/* Of Module; empty if the tree has no such file. */
GPtrArray *gitmodules_read(Source *source, const git_tree *tree, GError **error);

/* The same, from what `git config --list -z` prints. */
GPtrArray *gitmodules_of_settings(const char *settings);
