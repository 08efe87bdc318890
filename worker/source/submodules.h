/* submodules.h - graft a tree's submodules into it, as plain folders.
 *
 * Check-out, diffs and blame then see into a submodule without knowing that it is one. A grafted
 * tree lasts as long as its Source, and no other repository has it.
 */
#pragma once

#include "core/json.h"
#include "worker/source/source.h"

typedef struct {
    const char *trusted_tree;   /* The addresses that its submodules have are allowed. */
    const char *const *allowed; /* So are those under these. NULL-terminated, or NULL. */
    const char *mirrors;        /* The folder for this project's submodules. */
    const atomic_bool *canceled;
} SubmodulePolicy;

typedef struct {
    char *commit;
    char *git_folder; /* One that has the commit. */
    bool has_edits;   /* In the user's work tree, on top of the commit. */
} Submodule;

typedef struct {
    char *tree;
    GHashTable *submodules; /* From path to Submodule, nested ones too. */
} Graft;

typedef struct Grafter Grafter;

/* Both arguments must outlive it. */
Grafter *grafter_new(Source *source, const SubmodulePolicy *policy);
void grafter_free(Grafter *grafter);

/* An address that is not allowed, or a commit that is not there, is a refusal. A submodule that
 * .gitmodules does not list, or lists with `update = none`, stays as it is. */
Graft *grafter_graft(Grafter *grafter, const char *tree, GError **error);
void graft_free(Graft *graft);

/* Whether the tree has a submodule at this path, which a checkout leaves empty. */
bool source_has_submodule_at(Source *source, const char *tree, const char *path);

/* Sets `commits` and `more_commits` in a report's entry for a submodule that moves. */
void submodule_list_commits(const Submodule *base, const Submodule *head, json_t *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grafter, grafter_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graft, graft_free)
