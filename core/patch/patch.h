/* patch.h - read a patch as someone saved it: a diff, a mail, a series or a log.
 *
 * All of the input is either understood as a change, known to be prose, or refused: no part of a
 * change is dropped. No I/O, so whether the patch fits a base is for worker/source to say.
 */
#pragma once

#include "core/error.h"

#define PATCH_MAX_SIZE ((size_t)16 * 1024 * 1024)
#define PATCH_MAX_STEPS 1000
#define PATCH_MAX_FILES 20000 /* In the whole series. */
#define PATCH_MAX_HUNKS 10000 /* In one file: git moves the rest of the file for each. */

typedef struct {
    char *header; /* "@@ -1,2 +1,3 @@", as written. */
    guint old_start, old_count, new_count;
    bool has_context;
    GString *lines; /* Each begins with ' ', '+', '-' or '\\', and ends with a line feed. */
} PatchHunk;

typedef enum {
    PATCH_EDIT,
    PATCH_CREATE,
    PATCH_DELETE,
    PATCH_RENAME,
    PATCH_COPY,
} PatchAction;

/* Whether the file ends up at another path than it came from. */
bool patch_action_moves(PatchAction action);

/* Names are bytes from the patch, not yet checked. Where it gives only one, both are that one. */
typedef struct {
    PatchAction action;
    char *old_name, *new_name;
    bool is_from_git;
    bool names_are_paths;     /* Otherwise they may begin with a folder that is not in the tree. */
    guint old_mode, new_mode; /* 0 if not stated. */
    char *old_id, *new_id;    /* From git's index line, often abbreviated. NULL without one. */
    bool had_crlf;            /* Every line, headers too, ended in CRLF; the CRs are gone. */
    GPtrArray *hunks;         /* PatchHunk */
    GString *binary;          /* What follows "GIT binary patch", or NULL. */
} PatchFile;

/* One patch of a series. */
typedef struct {
    char *title;      /* Or NULL. */
    GPtrArray *files; /* PatchFile; at least one. */
} PatchStep;

/* The three texts are valid UTF-8, or NULL. */
typedef struct {
    char *title;            /* The subject, without "[PATCH n/m]". */
    char *review;           /* "D123", or a Change-Id. */
    char *base_commit;      /* From the base-commit line. */
    bool has_prerequisites; /* Other patches lie between base_commit and this one. */
    GPtrArray *steps;       /* PatchStep, in the order that they apply; at least one. */
} Patch;

/* What is no usable patch is ERROR_INVALID, and past a limit ERROR_TOO_LARGE. */
Patch *patch_parse(GBytes *saved, GError **error);
void patch_free(Patch *patch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)
