#include "worker/source/tree_edit.h"
#include "core/strings.h"

#include <stdlib.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_treebuilder, git_treebuilder_free)

typedef struct {
    git_oid id;
    git_filemode_t mode; /* GIT_FILEMODE_UNREADABLE removes the file. */
} Edit;

/* The edits within one folder: sorted paths that share their first `prefix` bytes. */
typedef struct {
    Source *source;
    TreeEdits *edits;
    const char **paths, **end;
    size_t prefix;
} Folder;

bool tree_allows_name(const char *name)
{
    return *name && !strchr(name, '/') && !g_str_equal(name, ".") && !g_str_equal(name, "..") &&
           g_ascii_strcasecmp(name, ".git") != 0;
}

TreeEdits *tree_edits_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void tree_edits_put(TreeEdits *edits, const char *path, const git_oid *id, git_filemode_t mode)
{
    Edit edit = { *id, mode };
    g_hash_table_insert(edits, g_strdup(path), g_memdup2(&edit, sizeof edit));
}

void tree_edits_remove(TreeEdits *edits, const char *path)
{
    tree_edits_put(edits, path, &(git_oid){ 0 }, GIT_FILEMODE_UNREADABLE);
}

static bool is_folder(const git_tree_entry *entry)
{
    return entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE;
}

static bool fail_under_file(const Folder *inner, const git_tree_entry *entry, GError **error)
{
    g_autofree char *path = shown_name(*inner->paths);
    g_autofree char *name = shown_name(git_tree_entry_name(entry));
    if (git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK)
        return fail(error, ERROR_INVALID, "%s: the path passes through a symlink, %s", path, name);

    bool is_file = git_tree_entry_type(entry) == GIT_OBJECT_BLOB;
    return fail(error, ERROR_INVALID, "%s: %s is a %s, not a directory", path, name,
                is_file ? "file" : "submodule");
}

static bool edit_folder(Folder folder, const git_tree *before, git_tree **after, GError **error);

static bool edit_subfolder(Folder inner, const char *name, git_treebuilder *builder, GError **error)
{
    const git_tree_entry *entry = git_treebuilder_get(builder, name);
    g_autoptr(git_tree) before = NULL;
    if (is_folder(entry) &&
        git_tree_lookup(&before, inner.source->repository, git_tree_entry_id(entry)) < 0)
        return source_fail(inner.source, "reading a tree", error);

    g_autoptr(git_tree) after = NULL;
    if (!edit_folder(inner, before, &after, error))
        return false;

    if (git_tree_entrycount(after) == 0) {
        if (before)
            git_treebuilder_remove(builder, name);
        return true;
    }
    if (entry && !before)
        return fail_under_file(&inner, entry, error);
    return git_treebuilder_insert(NULL, builder, name, git_tree_id(after), GIT_FILEMODE_TREE) ==
               0 ||
           source_fail(inner.source, "writing a tree", error);
}

/* A path sorts before those under it, so a file goes before a folder takes its name. */
static bool remove_files_and_edit_subfolders(Folder folder, git_treebuilder *builder,
                                             GError **error)
{
    for (const char **path = folder.paths; path < folder.end;) {
        const char *name = *path + folder.prefix, *slash = strchr(name, '/');
        if (!slash) {
            const git_tree_entry *entry = git_treebuilder_get(builder, name);
            const Edit *edit = g_hash_table_lookup(folder.edits, *path++);
            if (edit->mode == GIT_FILEMODE_UNREADABLE && entry && !is_folder(entry))
                git_treebuilder_remove(builder, name);
            continue;
        }

        Folder inner = { folder.source, folder.edits, path, path, slash + 1 - *path };
        while (inner.end < folder.end && strncmp(*inner.end, *path, inner.prefix) == 0)
            inner.end++;

        g_autofree char *inner_name = g_strndup(name, slash - name);
        if (!edit_subfolder(inner, inner_name, builder, error))
            return false;
        path = inner.end;
    }
    return true;
}

static bool put_files(Folder folder, git_treebuilder *builder, GError **error)
{
    for (const char **path = folder.paths; path < folder.end; path++) {
        const char *name = *path + folder.prefix;
        const Edit *edit = g_hash_table_lookup(folder.edits, *path);
        if (strchr(name, '/') || edit->mode == GIT_FILEMODE_UNREADABLE)
            continue;

        if (is_folder(git_treebuilder_get(builder, name))) {
            g_autofree char *shown = shown_name(*path);
            return fail(error, ERROR_INVALID, "%s already exists as a directory", shown);
        }
        if (git_treebuilder_insert(NULL, builder, name, &edit->id, edit->mode) < 0)
            return source_fail(folder.source, "writing a tree", error);
    }
    return true;
}

static bool edit_folder(Folder folder, const git_tree *before, git_tree **after, GError **error)
{
    git_repository *repository = folder.source->repository;
    g_autoptr(git_treebuilder) builder = NULL;
    if (git_treebuilder_new(&builder, repository, before) < 0)
        return source_fail(folder.source, "reading a tree", error);

    if (!remove_files_and_edit_subfolders(folder, builder, error) ||
        !put_files(folder, builder, error))
        return false;

    git_oid id;
    if (git_treebuilder_write(&id, builder) < 0 || git_tree_lookup(after, repository, &id) < 0)
        return source_fail(folder.source, "writing a tree", error);
    return true;
}

git_tree *tree_edits_apply(Source *source, git_tree *tree, TreeEdits *edits, GError **error)
{
    guint count;
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(edits, &count);
    qsort(paths, count, sizeof *paths, strings_compare);

    /* Writing the same tree again could mend its odd modes, and so change its id. */
    git_tree *after = NULL;
    if (count == 0)
        git_tree_dup(&after, tree);
    else
        edit_folder((Folder){ source, edits, paths, paths + count, 0 }, tree, &after, error);
    return after;
}
