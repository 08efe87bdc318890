#include "worker/source/extent.h"

#include <string.h>

#define MAX_PATHS_MIB 512

typedef struct {
    guint64 entries, path_bytes;
} Extent;

static guint hash_id(const void *id)
{
    guint hash;
    memcpy(&hash, id, sizeof hash);
    return hash;
}

static gboolean ids_are_equal(const void *one, const void *other)
{
    return git_oid_equal(one, other);
}

static bool check(Extent extent, int depth, GError **error)
{
    if (depth > MAX_TREE_DEPTH)
        return fail(error, ERROR_TOO_LARGE, "the tree nests more than %d folders", MAX_TREE_DEPTH);
    if (extent.entries > MAX_TREE_ENTRIES)
        return fail(error, ERROR_TOO_LARGE, "the tree has more than %d files", MAX_TREE_ENTRIES);
    return extent.path_bytes <= (guint64)MAX_PATHS_MIB << 20 ||
           fail(error, ERROR_TOO_LARGE, "the tree's paths take more than %d MiB", MAX_PATHS_MIB);
}

/* `known` goes from a tree's id to its extent. */
static const Extent *measure(Source *source, GHashTable *known, const git_oid *id, int depth,
                             GError **error)
{
    if (g_hash_table_contains(known, id))
        return g_hash_table_lookup(known, id);

    g_autoptr(git_tree) tree = NULL;
    if (git_tree_lookup(&tree, source->repository, id) < 0) {
        source_fail(source, "reading a tree", error);
        return NULL;
    }

    Extent extent = { 0 };
    for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const Extent *inner = &(Extent){ 0 };
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE &&
            !(check(extent, depth + 1, error) &&
              (inner = measure(source, known, git_tree_entry_id(entry), depth + 1, error))))
            return NULL;

        extent.entries += 1 + inner->entries;
        extent.path_bytes +=
            (strlen(git_tree_entry_name(entry)) + 1) * (1 + inner->entries) + inner->path_bytes;
    }
    if (!check(extent, depth, error))
        return NULL;

    Extent *kept = g_memdup2(&extent, sizeof extent);
    g_hash_table_insert(known, g_memdup2(id, sizeof *id), kept);
    return kept;
}

bool extent_check(Source *source, const git_tree *base, const git_tree *head, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(hash_id, ids_are_equal, g_free, g_free);
    return measure(source, known, git_tree_id(base), 0, error) &&
           measure(source, known, git_tree_id(head), 0, error);
}
