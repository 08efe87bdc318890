/* tree_pair.h - go through the entries in which two folders differ, and read no others. */
#pragma once

#include "worker/source/repository.h"

typedef struct {
    git_tree *old, *new; /* NULL is an empty folder. */
    size_t visited;

    /* Set by tree_pair_next. One of the entries may be NULL. */
    const git_tree_entry *before, *after;
    const char *name;
} TreePair;

/* `old` may be NULL. */
bool tree_pair_open(TreePair *pair, Source *source, const char *old, const char *new,
                    GError **error);

bool tree_pair_next(TreePair *pair);

/* Opens the folders that the current entries are. */
bool tree_pair_enter(TreePair *inner, Source *source, const TreePair *pair, GError **error);

/* A submodule is a folder that stays empty. */
bool entry_is_folder(const git_tree_entry *entry);

void tree_pair_clear(TreePair *pair);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TreePair, tree_pair_clear)
