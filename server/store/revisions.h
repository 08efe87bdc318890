/* revisions.h - the revisions of reviews, with each one's patch and report.
 *
 * A revision's state follows its job's, so only queue.c changes it. Each change is published to
 * the review system in the same transaction.
 */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

/* Announced, with the revision's id, at each change and at its end. */
#define TOPIC_STEP "step %" G_GINT64_FORMAT
#define TOPIC_END "end %" G_GINT64_FORMAT

typedef struct {
    gint64 project_id;
    const char *review;
    const char *title, *base; /* May be NULL. */
    const char *head;         /* Either this or the patch. */
    const char *target_tip;   /* Where the base was when the head came, if that is known. */
    gint64 pushed_at;         /* When the head came, by its submitter; or 0. */
    GBytes *patch;
    const json_t *stack; /* {base, patches} that make the patch's base if it is unknown; or NULL. */
    const json_t *groups; /* The names of the benchmark groups to run too, or NULL. */
    bool is_held;         /* It waits for queue_release. */
    bool is_approved;     /* A maintainer wrote it, or asked for it to run. */
    const char *ref;      /* Where the review system keeps the head. May be NULL, like the next. */
    const char *receiver; /* What takes its status, if not the head commit. */
    bool is_background;   /* Nobody waits for it, so it goes with the history. */
} Submission;

/* How a revision ends: `done` with a report, or `refused` or `canceled` with an error. */
typedef struct {
    const char *state;
    const json_t *report;
    const char *error;
    const char
        *written; /* The whole report, if it is text already; `report` then gives the verdict. */
} Outcome;

/* Adds the review too, if it is new. Returns the revision's id. */
gint64 store_add_revision(Transaction *transaction, const Submission *submission);

/* The revision before this one in its review, or 0. */
gint64 store_find_previous_revision(Transaction *transaction, gint64 id);

/* The last one before it that has a report, or 0. */
gint64 store_find_previous_report(Transaction *transaction, gint64 id);

/* `state` is queued or running. */
void store_set_progress(Transaction *transaction, gint64 id, const char *state,
                        const char *progress);

/* `head` and `title` may be NULL. */
void store_set_sides(Transaction *transaction, gint64 id, const char *base, const char *head,
                     const char *tree, const char *title);

void store_end_revision(Transaction *transaction, gint64 id, const Outcome *outcome);

/* As the API shows them; NULL if there is none. */
json_t *store_read_revision(Transaction *transaction, gint64 id);
GBytes *store_read_patch(Transaction *transaction, gint64 revision_id);
GBytes *store_read_report(Transaction *transaction, gint64 revision_id);

/* Its `receiver`, and whether it is `approved`. */
json_t *store_read_origin(Transaction *transaction, gint64 id);

/* The latest revisions of open reviews that were made of uploads, and have this base: rows of
 * {review, title, head, verdict}. Only the project's last 1,000 revisions are searched. */
json_t *store_list_uploaded_on(Transaction *transaction, gint64 project_id, const char *base);

/* What is NULL or 0 lets every revision pass. */
typedef struct {
    const char *review, *state, *verdict;
    const char *commit; /* The start of the head's hash, in lower case. */
    gint64 since;
} RevisionFilter;

json_t *store_list_revisions(Transaction *transaction, gint64 project_id,
                             const RevisionFilter *filter, Page page);
