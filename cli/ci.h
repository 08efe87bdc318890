/* ci.h - what a CI job is about, from its variables. docs/ci.md lists them.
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
    char *branch;       /* That was pushed. */
    bool is_review;     /* Not just a push. */
    gint64 tried_since; /* From then on, an earlier try of this job may have run; or 0. */
} CiJob;

CiJob ci_detect(void);
void ci_job_clear(CiJob *job);

/* Adds Markdown to the job's summary, where the CI system has one. */
void ci_summarise(const char *markdown);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CiJob, ci_job_clear)
