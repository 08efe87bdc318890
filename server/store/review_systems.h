/* review_systems.h - a project's connection to its review system, and the messages for it. */
#pragma once

#include "server/store/database.h"

/* Announced, with the project's id, when its settings have been checked. */
#define TOPIC_CHECKED "checked %" G_GINT64_FORMAT

/* The row of review_systems with the project's `name`, or NULL. */
json_t *store_read_review_system(Transaction *transaction, gint64 project_id);

/* `secrets` is sealed. It has to be checked again. */
void store_set_review_system(Transaction *transaction, gint64 project_id, const json_t *settings,
                             const char *secrets);

/* Also forgets what was read and posted there, and what was still to be. */
void store_remove_review_system(Transaction *transaction, gint64 project_id);

/* Stores the row's memory, checked and polled_at, unless the settings have changed since. */
void store_update_review_system(Transaction *transaction, gint64 project_id, const json_t *row);

/* Queues a message in the lane of the project's review system. `review` and `receiver` may be NULL;
 * they are all that it holds, since its courier looks up what is true by then. */
void store_message_review_system(Transaction *transaction, gint64 project_id, const char *kind,
                                 const char *review, const char *receiver);

/* Has the revision's status and its review's comment brought up to date, if the project is
 * connected and the review's key is one of its system's. */
void store_publish_revision(Transaction *transaction, gint64 id);

/* Each has a `payload` with its `review` and `receiver`. */
json_t *store_list_unsent_statuses(Transaction *transaction, gint64 project_id);

/* Queues a message that outlasts the connection: see server/reviews/farewell.c. */
void store_add_farewell(Transaction *transaction, gint64 project_id, const json_t *payload);

/* Tries again now whatever waits or has failed in the lane. */
void store_hurry_review_system(Transaction *transaction, gint64 project_id);

/* What server/reviews/ remembers of a review: an object, perhaps empty. */
json_t *store_read_thread(Transaction *transaction, gint64 project_id, const char *review);

/* Sets those of its members that `changes` has. */
void store_update_thread(Transaction *transaction, gint64 project_id, const char *review,
                         const json_t *changes);

/* ERROR_CONFLICT if the commit was the review's head, and its system has named another since. A
 * late job for it must not become the review's last word. */
bool store_check_head(Transaction *transaction, gint64 project_id, const char *review,
                      const char *commit, GError **error);

/* The revisions whose status goes to the receiver, newest first: each with its `id`, `review` and
 * `is_current`, which is 1 for the latest of an open review. */
json_t *store_list_claimants(Transaction *transaction, gint64 project_id, const char *receiver);

/* The `id` of each revision with a status that has been pending for that long. With 0 seconds, the
 * running ones too. */
json_t *store_list_pending(Transaction *transaction, gint64 project_id, int seconds);
