/* extent.h - how large a tree is when written out. */
#pragma once

#include "worker/source/repository.h"

#define MAX_TREE_ENTRIES 2000000
#define MAX_TREE_DEPTH 200

/* Call it before anything walks two trees. A few objects that hold each other many times stand for
 * billions of files; this reads each of them once. */
bool extent_check(Source *source, const git_tree *base, const git_tree *head, GError **error);
