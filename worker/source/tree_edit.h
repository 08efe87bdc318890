/* tree_edit.h - make a tree from another, at a cost that follows the edits and not the tree. */
#pragma once

#include "worker/source/repository.h"

typedef GHashTable TreeEdits;

TreeEdits *tree_edits_new(void);

/* The last edit of a path counts. */
void tree_edits_put(TreeEdits *edits, const char *path, const git_oid *id, git_filemode_t mode);
void tree_edits_remove(TreeEdits *edits, const char *path);

/* Refuses to put a file where a folder stays, or under something that is no folder. */
git_tree *tree_edits_apply(Source *source, git_tree *tree, TreeEdits *edits, GError **error);

/* Whether a checkout may hold something of this name: it stays inside, and is not .git. */
bool tree_allows_name(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreeEdits, g_hash_table_unref)
