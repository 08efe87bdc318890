/* apply.h - the tree that a patch makes of a base.
 *
 *     locate.c    which files of the tree a diff means
 *     rewrite.c   those diffs again, in the one form that git apply cannot misread
 *     apply.c     git apply, in a repository of its own that holds only those files
 *     misfit.c    why a diff does not fit
 */
#pragma once

#include "core/patch/patch.h"
#include "worker/source/git.h"
#include "worker/source/repository.h"

/* All steps apply, or the patch is refused. */
git_tree *source_apply(Source *source, git_tree *base, const Patch *patch, GError **error);

/* A file's diff, with its place in the tree. */
typedef struct {
    const PatchFile *file;
    PatchAction action;
    char *old_path, *new_path; /* The same, but for a rename or a copy. */
    git_tree_entry *entry;     /* At old_path. NULL if the file is created. */
    git_blob *content;         /* NULL too for a submodule. */
} Change;

/* Gives an array of Change for diffs that were all made against `tree`. */
GArray *changes_locate(Source *source, git_tree *tree, PatchFile *const *files, guint count,
                       GError **error);

/* Whether it is written as quilt and old svn write a new file: as an edit of nothing. */
bool change_may_create(const Change *change);

/* Adds to the total, up to a limit: a short patch can name a large file many times. */
bool change_count_bytes(guint64 *total, const git_blob *content, GError **error);

/* Appends the change as a git diff: all of it, or just one hunk. */
void change_write(const Change *change, const PatchHunk *only, GString *diff);

/* Whether the diff was made with no context (-U0), so that git must trust its line numbers. */
bool changes_lack_context(const GArray *changes);

typedef struct Applier Applier;

/* Runs git apply with these options on the files that are being patched. */
bool applier_run(Applier *applier, const GString *diff, const char *const *options, GitRun *run,
                 GError **error);

/* Refuses what git would apply in the wrong place: a diff whose result is there already, and lines
 * added without context to a file that is not the one they were made for. */
bool change_check_fit(const Change *change, GError **error);

/* Always fails, with the cause of a `run` that did. */
bool changes_explain_misfit(Applier *applier, const GArray *changes, const GitRun *run,
                            GError **error);
