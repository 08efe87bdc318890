/* ci.h - what a CI job is about, from its variables. docs/guides/ci.md lists them.
 *
 * The head is always the author's commit. The merge that a CI system builds may exist nowhere else,
 * and holds other people's changes too.
 */
#pragma once

#include "core/error.h"

typedef struct {
    const char *system; /* Its name; NULL outside CI. */
    char *repository;   /* The URL of the target's, never a fork's. Any of these may be NULL. */
    char *review, *base, *head;
    char *merge_base;      /* Where the head left the target, if the system tells. */
    char *former_base;     /* Where the target was, should it have been fast-forwarded since. */
    char *branch, *before; /* That was pushed, and its commit until then. */
    bool is_review;        /* Not just a push. */
    bool may_be_default;   /* The system does not say whether that branch is. */
    gint64 pushed_at;      /* Or 0. Running the job again does not move it. */
    bool may_be_rerun;
} CiJob;

CiJob ci_detect(void);

/* Makes it a push to the default branch. */
void ci_job_set_default(CiJob *job);
void ci_job_clear(CiJob *job);

/* Adds Markdown to the job's summary, where the CI system has one. */
void ci_summarise(const char *markdown);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CiJob, ci_job_clear)
