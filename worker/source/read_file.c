/* read_file.c - one file of a tree, found as a program in the checkout would find it. */
#include "worker/source/repository.h"

#include <limits.h>
#include <string.h>

#define MAX_LINKS 40

/* A path being followed: the folders entered so far, and what is left of it. */
typedef struct {
    GString *entered, *rest;
    int links;
} Walk;

static GBytes *read_blob(Source *source, const git_tree_entry *entry, size_t limit, GError **error)
{
    const git_oid *id = git_tree_entry_id(entry);
    size_t size;
    git_object_t type;
    if (git_odb_read_header(&size, &type, source->objects, id) == 0 && size > limit)
        return fail_null(error, ERROR_TOO_LARGE, "it is larger than %zu bytes", limit);

    g_autoptr(git_blob) blob = NULL;
    if (git_blob_lookup(&blob, source->repository, id) < 0) {
        source_fail(source, "reading it", error);
        return NULL;
    }
    return g_bytes_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
}

static bool fail_outside(GError **error)
{
    return fail(error, ERROR_INVALID, "it leads outside the tree");
}

static bool follow_link(Source *source, Walk *walk, const git_tree_entry *entry, GError **error)
{
    if (++walk->links > MAX_LINKS)
        return fail(error, ERROR_INVALID, "its symbolic links go round in a circle");

    g_autoptr(GBytes) link = read_blob(source, entry, PATH_MAX, error);
    if (!link)
        return false;

    g_string_prepend_c(walk->rest, '/');
    if (g_bytes_get_size(link) > 0)
        g_string_prepend_len(walk->rest, g_bytes_get_data(link, NULL), g_bytes_get_size(link));
    return *walk->rest->str != '/' || fail_outside(error);
}

static bool leave_folder(Walk *walk, GError **error)
{
    if (walk->entered->len == 0)
        return fail_outside(error);

    const char *slash = memrchr(walk->entered->str, '/', walk->entered->len - 1);
    g_string_truncate(walk->entered, slash ? slash + 1 - walk->entered->str : 0);
    return true;
}

/* Follows one name. Sets `file` when that is a file. */
static bool take_step(Source *source, git_tree *root, Walk *walk, git_tree_entry **file,
                      GError **error)
{
    g_autofree char *name = g_strndup(walk->rest->str, strcspn(walk->rest->str, "/"));
    size_t taken = strlen(name) + strspn(walk->rest->str + strlen(name), "/");
    g_string_erase(walk->rest, 0, MAX(taken, 1));
    if (!*name || g_str_equal(name, "."))
        return true;
    if (g_str_equal(name, ".."))
        return leave_folder(walk, error);

    g_autofree char *path = g_strconcat(walk->entered->str, name, NULL);
    g_autoptr(git_tree_entry) entry = NULL;
    if (git_tree_entry_bypath(&entry, root, path) < 0)
        return git_error_last()->klass == GIT_ERROR_TREE
                   ? fail(error, ERROR_NOT_FOUND, "the tree has no such file")
                   : source_fail(source, "reading it", error);

    if (git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK)
        return follow_link(source, walk, entry, error);
    if (git_tree_entry_type(entry) == GIT_OBJECT_BLOB && walk->rest->len == 0)
        *file = g_steal_pointer(&entry);
    g_string_append_printf(walk->entered, "%s/", name);
    return true;
}

static GBytes *read_file(Source *source, git_tree *root, const char *path, size_t limit,
                         GError **error)
{
    g_autoptr(GString) entered = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(path);
    Walk walk = { entered, rest, 0 };

    g_autoptr(git_tree_entry) file = NULL;
    while (rest->len > 0)
        if (!take_step(source, root, &walk, &file, error))
            return NULL;
    return file ? read_blob(source, file, limit, error)
                : fail_null(error, ERROR_NOT_FOUND, "it is a folder");
}

GBytes *source_read_file(Source *source, const char *tree, const char *path, size_t limit,
                         GError **error)
{
    /* A tree that is missing must not pass for one that lacks the file. */
    g_autoptr(GError) cause = NULL;
    g_autoptr(git_tree) root = source_find_tree(source, tree, &cause);
    if (!root)
        return fail_null(error, ERROR_FAILED, "%s", cause->message);

    GBytes *content = read_file(source, root, path, limit, error);
    if (!content) {
        g_autofree char *shown = shown_name(path);
        g_prefix_error(error, "%s: ", shown);
    }
    return content;
}
