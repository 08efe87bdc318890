/* submodule_store.h - find a repository that has a submodule's commit: one of the user's, or a
 * mirror. */
#pragma once

#include "worker/source/gitmodules.h"
#include "worker/source/submodules.h"

typedef struct {
    char *address;
    char *git_folder;     /* Holds its objects. */
    char *own_git_folder; /* A linked work tree has one apart, with its own submodules. */
    char *work_tree;      /* NULL but in the user's repository. */
} Store;

/* The repository that the Source itself is. */
Store store_of_source(Source *source);

/* Looks among the user's own clones of the submodule. */
bool store_find_own(Store *store, const Store *parent, const Module *module, const git_oid *commit);

/* Fetches from the store's address, unless its mirror has the commit. `login` may be NULL. */
bool store_find_mirror(Store *store, const SubmodulePolicy *policy, const Remote *login,
                       const git_oid *commit, GError **error);

void store_clear(Store *store);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Store, store_clear)
