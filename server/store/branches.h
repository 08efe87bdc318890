/* branches.h - the order of each branch's commits.
 *
 * A worker confirms the first-parent order. Uploads may come without one, so they place their
 * commits as well as they can, until a worker knows better.
 */
#pragma once

#include "server/store/commits.h"

/* Of a branch's first commit. Others may come before it, and positions stay positive. */
#define FIRST_POSITION 1000000000

/* The default branch for NULL; 0 if there is no such branch. */
gint64 store_find_branch(Transaction *transaction, gint64 project_id, const char *name);

/* The same, but it is added if need be. */
gint64 store_open_branch(Transaction *transaction, gint64 project_id, const char *name);

/* Makes that branch the default, and returns it. */
gint64 store_name_default_branch(Transaction *transaction, gint64 project_id, const char *name);

/* Rows of {id, name, is_default, tip, confirmed: the position of the last confirmed commit}. */
json_t *store_list_branches(Transaction *transaction, gint64 project_id);

/* 0 if the commit is not on the branch. */
gint64 store_find_position(Transaction *transaction, gint64 branch_id, gint64 commit_id);

/* A branch that has the commit, the default one if it can; else 0. */
gint64 store_find_branch_of(Transaction *transaction, gint64 commit_id);

gint64 store_find_commit_at(Transaction *transaction, gint64 branch_id, gint64 position);

/* Rows of {id: its position, commit_id}. */
json_t *store_list_places(Transaction *transaction, gint64 branch_id, Page page);

/* Puts an uploaded commit after `previous_id`, if that is on the branch, or else where its facts
 * say. Returns false if it had a place already. */
bool store_place_upload(Transaction *transaction, gint64 branch_id, gint64 commit_id,
                        gint64 previous_id);

/* The hashes of the last confirmed commit and of ever sparser ones before it. */
json_t *store_list_landmarks(Transaction *transaction, gint64 branch_id);

/* The hashes of the latest commits that only uploads have placed. */
json_t *store_list_unconfirmed(Transaction *transaction, gint64 branch_id);

/* Takes confirmed commits after the position off the branch. Their results stay. */
void store_cut_branch(Transaction *transaction, gint64 branch_id, gint64 position);
void store_drop_unconfirmed(Transaction *transaction, gint64 branch_id, gint64 commit_id);

/* Appends the commits of those hashes, which are noted already. Returns the first one's position.
 */
gint64 store_extend_branch(Transaction *transaction, gint64 project_id, gint64 branch_id,
                           const GPtrArray *hashes);

/* Confirmed commits from the position on, oldest first: rows of {id, hash, state}. */
json_t *store_list_confirmed(Transaction *transaction, gint64 branch_id, gint64 from);
