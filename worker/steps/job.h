/* job.h - one revision being weighed: what all the steps share. */
#pragma once

#include "core/recipe/recipe.h"
#include "core/verdict/verdict.h"
#include "worker/disk/cache.h"
#include "worker/explain/blame/listing.h"
#include "worker/reader/reader.h"
#include "worker/source/submodules.h"
#include "worker/steps/fetched.h"
#include "worker/steps/weighing.h"

typedef struct {
    const char *name; /* "base" or "head". */
    const char *tree; /* With its submodules inside, so it may not be git's own. */
    const char *committed_tree;
    Graft *graft;
    Recipe *recipe;
    bool borrows_recipe; /* From the other side's tree. */
    bool goes_by_head;   /* It has no recipe of its own, and so is no more trusted than the head. */

    Fetched *fetched;  /* What its fetch step wrote, or NULL. */
    bool cannot_fetch; /* The report says why. */

    Stack stack;        /* All its files, once it is built. */
    CacheEntry *ground; /* The lowest layer, in a large project, and the tree that it holds. */
    char *ground_tree;
    CacheEntry *build;   /* NULL until built, and if the build failed. */
    GPtrArray *layers;   /* Those in it, which are the top ones. */
    guint reused_stages; /* How many layers it has of the base's build. */
    bool is_build_reused;
    bool shuns_ground;      /* Its build may need to rename the checkout's folders. */
    bool generates_hazards; /* Its build must do without Go's cache. */
    bool is_reusable;       /* No other untrusted tree had a hand in the build. */
} Side;

typedef struct Seats Seats;

typedef struct {
    const Workshop *workshop;
    const Weighing *weighing;
    json_t *report;
    CacheEntry *scratch;
    Seats *seats;
    GMutex client_lock;

    Side base, head;
    Recipe *rules; /* Thresholds and what decides, from a trusted commit. May be NULL. */
    Sandbox sandboxes[STEP_COUNT]; /* The workshop's, with the limits of the recipes. */
    bool is_tightened[STEP_COUNT]; /* By the patch, so the head must try that step. */

    char *system;         /* The fingerprint of the toolchains and libraries. */
    char *machine;        /* That and the real CPU, which a compiler can build for. */
    GStrv changed;        /* The paths that the patch changes. */
    Contrasts *contrasts; /* How the two builds differ. */
    GStrv different;      /* The files among those. */
    Listing *listing;     /* The patch, line by line, once both sides are built. */
    atomic_bool has_given_up_on_llvm;
} Job;

/* Any thread may call these three. */
json_t *job_find_result(const Job *job, const char *key);
void job_keep_result(const Job *job, json_t *result);
void job_progress(const Job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A session of the job's sandbox, to be filled in further and started. */
Session job_session(const Job *job, guint64 seconds);

/* The same, within the limits of that step. */
Session job_step_session(const Job *job, JobStep step);

/* As reader_ask, within the worker's limits. */
json_t *job_ask(const Job *job, Question question, GError **error);

/* Shows the output of a session that is filled in, as a step of the revision's log. */
void job_log(const Job *job, Session *session, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Reports a failure of that side, with the end of the session's log if there is a session. */
void job_add_failure(const Job *job, const Side *side, const char *reason, const Session *session);

/* Adds the time since `start`, from g_get_monotonic_time, to the report's figure for a step. */
void job_add_time(const Job *job, const char *step, gint64 start);

/* What the side's build depends on. */
char *job_build_key(const Job *job, const Side *side);
