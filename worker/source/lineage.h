/* lineage.h - commits as the history needs them: a branch's first parents, and where one stands. */
#pragma once

#include "core/json.h"
#include "worker/source/source.h"

/* How far back a branch is followed when it is first seen. */
#define MAX_FOLLOWED_COMMITS 20000

/* Without refs/heads/; NULL if there is none. */
const char *source_default_branch(const Source *source);

/* {name, tree: its tip's, after, commits, strays}. `commits` are the branch's first parents, oldest
 * first, after the latest of the `landmarks` that is one. `strays` are those of `unconfirmed` that
 * exist and are not on the branch. A branch that does not exist is ERROR_NOT_FOUND. */
json_t *source_follow_branch(Source *source, const char *name, const json_t *landmarks,
                             const json_t *unconfirmed, GError **error);

/* {commit, tree, parent, title, author, time, review} and, where they can be told, its `depth` in
 * first parents and a `branch` that has it. */
json_t *source_describe_commit(Source *source, const char *name, GError **error);

/* What a review's job measured against: the target as merged into the checkout, else the merge
 * base. NULL if the clone cannot tell. */
char *source_find_review_base(Source *source, const char *target, const char *head);
