/* uploaded.h - the revisions of reviews whose results are uploaded. */
#pragma once

#include "server/store/commits.h"

typedef struct {
    gint64 project_id;
    const char *key;
    const char *title; /* May be NULL. */
    Commit base, head;
} UploadedReview;

/* Adds a finished revision, and returns {revision, verdict}. Fails if the review has moved on. */
json_t *uploaded_revise(Transaction *transaction, const UploadedReview *review, GError **error);

/* The commit has new results. Each open review that stands on it gets a new revision, if they
 * change its verdict. */
void uploaded_reconsider(Transaction *transaction, gint64 project_id, const Commit *base);
