/* commits.h - what is known of a project's commits, from workers and from uploads. */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

#define LAST_SECOND 253402300799 /* Of the year 9999. */

/* All but the hash may be NULL or 0. Only a worker knows the tree, and its word stands. */
typedef struct {
    const char *hash, *tree, *parent, *title, *author;
    gint64 time, depth;
} CommitFacts;

void store_note_commit(Transaction *transaction, gint64 project_id, const CommitFacts *facts);
void store_add_commit(Transaction *transaction, gint64 project_id, const char *hash,
                      const char *tree);

typedef struct {
    gint64 id; /* 0 if there is none. */
    char hash[65], tree[65];
    bool is_ambiguous;
    gint64 base_id; /* Where it stands for a review's head, its base; else 0. */
} Commit;

/* By its hash or the start of it, in lower case. One that is known by fewer digits matches too. */
Commit store_find_commit(Transaction *transaction, gint64 project_id, const char *digits);

/* As the API shows it. */
json_t *store_read_commit(Transaction *transaction, gint64 id);

/* The ids of all the project's commits, on a branch or not: rows of {id}. */
json_t *store_list_commits(Transaction *transaction, gint64 project_id, Page page);

/* The error is for `failed`. */
void store_set_commit_state(Transaction *transaction, gint64 id, const char *state,
                            const char *error);

/* A finished revision that weighed the commit's tree against its parent and saw it move, or 0. */
gint64 store_find_blame(Transaction *transaction, gint64 id);
void store_set_blame(Transaction *transaction, gint64 id, gint64 revision_id);

/* Reviews whose key starts so hold the reports of history's own commits. */
#define BLAME_REVIEW_PREFIX "commit/"
