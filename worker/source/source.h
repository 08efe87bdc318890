/* source.h - a project's git objects: find a revision's two sides, read them, check them out.
 *
 * A Source is either a mirror that tare owns or a view of the user's repository, which is never
 * written to. One thread uses a Source at a time; several Sources may share a mirror.
 */
#pragma once

#include "core/diff.h"
#include "core/json.h"
#include "worker/disk/contrast.h"

#include <stdatomic.h>

typedef struct Source Source;

/* What a default branch is called where nothing says which it is, likeliest first. NULL ends them.
 */
extern const char *const usual_branches[];

typedef struct {
    const char *url;
    const char *username, *password; /* Both NULL for a repository that needs none. */
    const atomic_bool *canceled;     /* Stops a fetch. May be NULL. */
    guint patience;                  /* Seconds of silence that end a fetch. 0: two minutes. */
    bool was_reached; /* Its address is known to be right, even if the mirror is empty. */
    const json_t *private_paths; /* Of other projects on this machine. May be NULL. */
} Remote;

/* Creates the mirror in `folder` if need be, and brings it up to date. An unreachable repository is
 * ERROR_OUTAGE or ERROR_UNAVAILABLE. What `remote` points to must outlive the Source. */
Source *source_open_mirror(const char *folder, const Remote *remote, GError **error);

/* Fetches a review's ref into a mirror. ERROR_NOT_FOUND unless it brings that commit. */
bool source_fetch_announced(Source *source, const char *ref, const char *commit, GError **error);

/* Opens the repository at or above `path`. New objects go to `scratch`, a folder of the caller's.
 */
Source *source_open_local(const char *path, const char *scratch, GError **error);

void source_free(Source *source);

/* What tells one local repository from another, the same for all its linked work trees. */
const char *source_identity(const Source *source);

typedef struct {
    const char *base; /* NULL: the patch's base-commit line, else the default branch. */
    const char *head; /* With neither head nor patch, a local Source gives its work tree. */
    GBytes *patch;    /* As it was saved. */
    const char *const *trusted_branches; /* Beside the default one. NULL-terminated, or NULL. */
    const char *former_base; /* Its commit before the head could be merged into it, or NULL. */
} RevisionSpec;

/* Object ids, in hexadecimal. */
typedef struct {
    char *base_commit, *base_tree;
    char *head_commit, *head_tree; /* No head_commit for a patch or a work tree. */
    bool base_is_trusted;
    char *trusted_tree; /* Sets thresholds: a trusted base's, else the default branch's. */
    char *title;        /* The patch's or the head commit's subject, or NULL. */
} Sides;

/* Finds the revision's own base, and its head. An unknown commit or a patch that does not apply is
 * a refusal (error_is_refusal) that names the cause. So is a head whose change cannot be told
 * from the target, which would otherwise pass as unchanged. The tree of a patch or a work tree
 * lasts as long as the Source. */
Sides *source_resolve(Source *source, const RevisionSpec *spec, GError **error);

/* The spec's base if the repository has it. Else a commit that is made from the stack's `patches`
 * on its `base`, and lasts as long as the Source. */
char *source_find_stacked_base(Source *source, const RevisionSpec *spec, const json_t *stack,
                               GError **error);

void sides_free(Sides *sides);

/* The user's work tree alone, with no base. */
char *source_work_tree(Source *source, GError **error);

/* A file's content, or ERROR_NOT_FOUND, or ERROR_TOO_LARGE past `limit` bytes. A symbolic link
 * within the tree is followed. */
GBytes *source_read_file(Source *source, const char *tree, const char *path, size_t limit,
                         GError **error);

/* Writes the tree's files into the empty `folder`, byte for byte and with no .git. A tree of more
 * than `limit` bytes is ERROR_TOO_LARGE. */
bool source_check_out(Source *source, const char *tree, const char *folder, guint64 limit,
                      GError **error);

/* A file, a link or a folder, once nothing more will be written to it. */
typedef struct {
    int folder;              /* Its descriptor. */
    const char *folder_path; /* Within the checkout, as in "/src". */
    const char *name;        /* "." for the folder itself. */
    const char *bytes;       /* A file's. */
    size_t size;
} Written;

/* It is called on several threads at once. */
typedef struct {
    void (*finish)(const Written *written, void *data);
    void *data;
} Finisher;

/* Writes only what differs from the tree `old`, as an overlay's layer that lies over its checkout.
 * Without `old` it writes all. `finisher` may be NULL. */
bool source_check_out_over(Source *source, const char *old, const char *tree, const char *folder,
                           guint64 limit, const Finisher *finisher, GError **error);

typedef struct {
    guint64 entries, bytes;
} TreeSize;

/* Whether that would write no more than `size`. */
bool source_change_fits(Source *source, const char *old, const char *tree, TreeSize size);

/* How their checkouts in `folder` would differ. Nothing is listed below a path of another kind. */
Contrasts *source_contrast(Source *source, const char *base_tree, const char *head_tree,
                           const char *folder, GError **error);

/* Every path that differs between the trees; a renamed file gives both of its names. */
GStrv source_changed_paths(Source *source, const char *base_tree, const char *head_tree,
                           GError **error);

/* The changed files with their hunks, renames found, within the limits of core/diff.h. */
Diff *source_diff(Source *source, const char *base_tree, const char *head_tree, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sides, sides_free)
