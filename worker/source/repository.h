/* repository.h - the inside of a Source, and what the files of this folder share. */
#pragma once

#include "worker/source/source.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_buf, git_buf_dispose)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_strarray, git_strarray_dispose)

/* New objects go to a backend of this priority, above those of the repository itself. */
#define PRIVATE_OBJECTS 1000

struct Source {
    git_repository *repository;
    git_odb *objects;
    char *identity; /* The git folder that all work trees share. */
    Remote *remote; /* NULL for the user's repository. */
    char *scratch;  /* Where a view of that writes its objects. */

    /* Full names of refs, or NULL. In a clone, the second is the first as its remote has it. */
    char *default_branch, *default_upstream;

    git_oid made_commit; /* From stack.c. It is only in memory, where git cannot see it. */
};

/* source.c */

Source *source_new(void);

/* libgit2's last error on this thread. */
const char *libgit2_cause(void);

/* Fails with libgit2's last error. A mirror that lacks an object is marked to be made again. */
bool source_fail(Source *source, const char *doing, GError **error);

char *id_to_text(const git_oid *id);
bool id_starts_with(const git_oid *id, const char *digits);
bool is_abbreviated_id(const char *text);

/* Somebody's name for a file or a commit, fit for a message. */
char *shown_name(const char *name);

bool source_has_ref(Source *source, const char *name);

/* The name made of both parts if there is such a ref, else NULL. */
char *source_find_ref(Source *source, const char *prefix, const char *name);

/* The command that brings the user's clone all of its origin's branches, with their history. */
const char *source_advise_fetch(Source *source);

git_tree *source_find_tree(Source *source, const char *id, GError **error);
git_tree *source_tree_of(Source *source, const git_oid *commit_id, GError **error);

/* Writing an object that exists would otherwise touch the file that holds it. */
void source_spare_objects(Source *source);

/* Lets the Source read another repository's objects, and never touch them. */
bool source_borrow_objects(Source *source, const char *git_folder, GError **error);

/* The full name of the first of main, master and the like that `prefix` has, or NULL. */
char *source_find_usual_branch(Source *source, const char *prefix);

/* The full name of the only branch, or NULL. */
char *source_find_only_branch(Source *source);

/* local.c */

/* A shallow clone, or one of one branch, as CI makes. Its only branch may be the change's. */
bool source_is_incomplete_clone(Source *source);

/* mirror.c */

void mirror_mark_damaged(Source *source);
bool mirror_is_intact(const char *folder);

/* Brings one ref up to date, or removes it if the remote has none of that name. */
bool mirror_fetch_ref(Source *source, const char *name, GError **error);

/* Looks for a commit, by the start of its id, under refs that are not branches or tags. */
bool mirror_fetch_commit(Source *source, const char *digits, GError **error);

/* names.c */

/* `role` is "base", "head" or the like, for messages. */
bool source_find_commit(Source *source, const char *name, const char *role, git_oid *id,
                        GError **error);
bool source_is_branch(Source *source, const char *name);
bool is_valid_ref(const char *name);

/* work_tree.c */

git_tree *source_read_work_tree(Source *source, git_tree *head, GError **error);

/* A submodule with edits is linked by a commit of our own. If `link` is one, gives the real commit
 * under it. */
bool work_tree_commit_under(Source *source, const git_oid *link, git_oid *real);
