/* following.h - when each project's branches were last fetched, and what its tare.yml says. */
#pragma once

#include "server/store/database.h"

/* {followed_branches, trusted_branches, recipe, rules, error, pending: 1 if a fetch is to come}. */
json_t *store_read_following(Transaction *transaction, gint64 project_id);

/* `branches` is an array, or null for the default and the trusted ones. */
void store_set_followed_branches(Transaction *transaction, gint64 project_id,
                                 const json_t *branches);

void store_note_push(Transaction *transaction, gint64 project_id);

/* A project that was pushed to, or not fetched for that long, and has no job of that kind; or 0. */
gint64 store_find_project_to_follow(Transaction *transaction, const char *kind, int seconds);
void store_begin_following(Transaction *transaction, gint64 project_id);

/* With the default branch's tare.yml, which may be NULL; or with why it failed. */
void store_end_following(Transaction *transaction, gint64 project_id, const char *rules);
void store_fail_following(Transaction *transaction, gint64 project_id, const char *error);
