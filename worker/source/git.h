/* git.h - run the git program, for what libgit2 gets wrong or cannot do: applying patches, the
 * history of a shallow clone, and the state of a work tree. */
#pragma once

#include "core/error.h"

typedef struct {
    int status;
    char *output; /* Ends at an empty string, if git was asked to end its records with NULs. */
    char *complaint;
} GitRun;

#define GIT_ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Runs git on the git folder alone, with none of the user's configuration. Status 1 is an answer;
 * `run` holds any status, and this fails only if git could not run to its end. */
bool run_git(const char *git_folder, const char *const *arguments, GitRun *run, GError **error);

/* The same with little memory, for a patch: a few bytes of one can stand for gigabytes. */
#define CONFINED_GIB 2
bool run_git_confined(const char *git_folder, const char *const *arguments, GitRun *run,
                      GError **error);

/* Like run_git, in a work tree and with the user's configuration, which says what git ignores. */
bool run_git_as_user(const char *work_tree, const char *const *arguments, GitRun *run,
                     GError **error);

/* Fails with what git said. */
bool run_fail(const GitRun *run, ErrorKind kind, GError **error);

void run_clear(GitRun *run);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GitRun, run_clear)
