#include "worker/source/paths.h"

#include "worker/source/repository.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_pathspec, git_pathspec_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_pathspec_match_list, git_pathspec_match_list_free)

#define EMPTY_FILE "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"

static char *describe_folder(Source *source, const git_oid *id, Sight sight)
{
    g_autoptr(git_tree) folder = NULL;
    if (sight != SIGHT_LISTING && sight != SIGHT_ALL)
        return g_strdup("folder");
    if (sight == SIGHT_ALL || git_tree_lookup(&folder, source->repository, id) < 0)
        return id_to_text(id);

    GString *names = g_string_new("folder");
    for (size_t i = 0; i < git_tree_entrycount(folder); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(folder, i);
        g_string_append_printf(names, "/%o %s", git_tree_entry_filemode(entry),
                               git_tree_entry_name(entry));
    }
    return g_string_free(names, FALSE);
}

char *source_describe_path(Source *source, const char *tree, const char *path, Sight sight)
{
    g_autoptr(git_tree) root = source_find_tree(source, tree, NULL);
    g_autoptr(git_tree_entry) entry = NULL;
    if (root && !*path)
        return describe_folder(source, git_tree_id(root), sight);
    if (!root || git_tree_entry_bypath(&entry, root, path) < 0)
        return NULL;

    git_filemode_t mode = git_tree_entry_filemode(entry);
    if (mode == GIT_FILEMODE_TREE)
        return describe_folder(source, git_tree_entry_id(entry), sight);

    size_t size;
    git_object_t type;
    if (sight == SIGHT_SIZE && mode != GIT_FILEMODE_LINK &&
        git_odb_read_header(&size, &type, source->objects, git_tree_entry_id(entry)) == 0)
        return g_strdup_printf("%o of %zu bytes", mode, size);

    /* `test -s` tells an empty file without reading it. */
    const char *id = git_oid_tostr_s(git_tree_entry_id(entry));
    bool shows_id = sight != SIGHT_NAME || mode == GIT_FILEMODE_LINK || g_str_equal(id, EMPTY_FILE);
    return g_strdup_printf("%o %s", mode, shows_id ? id : "");
}

size_t source_find_missing_part(Source *source, const char *tree, const char *path)
{
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        g_autofree char *part = g_strndup(path, length);
        g_autofree char *state = source_describe_path(source, tree, part, SIGHT_NAME);
        if (!state)
            return length;
    }
    return 0;
}

GStrv source_match_paths(Source *source, const char *tree, GStrv patterns, GError **error)
{
    g_autoptr(git_tree) root = source_find_tree(source, tree, error);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (!root || !*patterns)
        return root ? g_strv_builder_end(paths) : NULL;

    g_autoptr(git_pathspec) spec = NULL;
    g_autoptr(git_pathspec_match_list) found = NULL;
    if (git_pathspec_new(&spec, &(git_strarray){ patterns, g_strv_length(patterns) }) < 0 ||
        git_pathspec_match_tree(&found, root, GIT_PATHSPEC_USE_CASE, spec) < 0) {
        source_fail(source, "matching paths", error);
        return NULL;
    }

    for (size_t i = 0; i < git_pathspec_match_list_entrycount(found); i++)
        g_strv_builder_add(paths, git_pathspec_match_list_entry(found, i));
    return g_strv_builder_end(paths);
}
