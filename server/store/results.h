/* results.h - what workers measured, each result whole (see worker/weigh.h) and as medians.
 *
 * Results are kept by tree, so a commit has those of any revision that gave the same tree.
 */
#pragma once

#include "server/store/database.h"

/* Replaces the result with the same key, unless only that one is reusable. */
void store_keep_result(Transaction *transaction, gint64 project_id, const json_t *result);

/* The JSON text of a reusable result, or NULL. */
GBytes *store_find_result(Transaction *transaction, gint64 project_id, const char *key);

void store_add_commit(Transaction *transaction, gint64 project_id, const char *hash,
                      const char *tree);

/* {hash, tree} for at most two commits whose hash starts so: two mean that it is ambiguous. */
json_t *store_find_commits(Transaction *transaction, gint64 project_id, const char *prefix);

/* {id, environment} of the tree in that environment or, for NULL, in the one last used for it. */
json_t *store_find_snapshot(Transaction *transaction, gint64 project_id, const char *tree,
                            const char *environment);

/* Rows of {benchmark, metric, unit, value}. */
json_t *store_list_medians(Transaction *transaction, gint64 snapshot_id);
