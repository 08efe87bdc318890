/* reviews.h - reviews, as their system describes them, and how they end. */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

/* As the API shows them; NULL if there is none. `state` may be NULL for all. */
json_t *store_read_review(Transaction *transaction, gint64 project_id, const char *key);
json_t *store_list_reviews(Transaction *transaction, gint64 project_id, const char *state,
                           Page page);

/* Any may be NULL. */
typedef struct {
    const char *title, *url, *author;
} ReviewFacts;

/* These do nothing to an unknown review. */
void store_describe_review(Transaction *transaction, gint64 project_id, const char *key,
                           const ReviewFacts *facts);

/* `state` is open or closed. */
void store_set_review_state(Transaction *transaction, gint64 project_id, const char *key,
                            const char *state);

/* Marks it merged, and notes if its benchmarks had not passed. `commit` may be NULL, and is kept
 * only if none was known. */
void store_merge_review(Transaction *transaction, gint64 project_id, const char *key,
                        const char *commit);

/* The same on the word of a commit's trailer, unless the review's system names its commit itself.
 */
void store_land_review(Transaction *transaction, gint64 project_id, const char *key,
                       const char *commit);

/* Whether a revision, as the API shows it, lets its review go in. */
bool revision_has_passed(const json_t *revision);
