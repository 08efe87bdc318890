/* check_out.c - write a tree's files, exactly as they are stored.
 *
 * Every file is created anew, by one name within an open folder, so no tree can write through a
 * symbolic link or outside. A first walk adds up the sizes, so a refused tree writes nothing.
 */
#include "worker/files.h"
#include "worker/source/tree_edit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* A few small trees that name each other can stand for any number of empty files. */
#define MAX_ENTRIES 2000000
#define MAX_DEPTH 200

typedef struct {
    Source *source;
    guint64 limit, bytes, entries;
} Tally;

static git_tree *subtree_at(Source *source, const git_tree_entry *entry, GError **error)
{
    git_tree *tree = NULL;
    if (git_tree_lookup(&tree, source->repository, git_tree_entry_id(entry)) < 0)
        source_fail(source, "reading a tree", error);
    return tree;
}

static bool tally_tree(Tally *tally, const git_tree *tree, int depth, GError **error);

static bool tally_entry(Tally *tally, const git_tree_entry *entry, int depth, GError **error)
{
    const char *name = git_tree_entry_name(entry);
    if (!tree_allows_name(name) || strlen(name) > NAME_MAX) {
        g_autofree char *shown = shown_name(name);
        return fail(error, ERROR_INVALID, "the tree holds the name '%s', which is not allowed",
                    shown);
    }
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) {
        g_autoptr(git_tree) subtree = subtree_at(tally->source, entry, error);
        return subtree && tally_tree(tally, subtree, depth + 1, error);
    }
    if (git_tree_entry_type(entry) != GIT_OBJECT_BLOB)
        return true;

    size_t size;
    git_object_t type;
    if (git_odb_read_header(&size, &type, tally->source->objects, git_tree_entry_id(entry)) < 0)
        return source_fail(tally->source, "reading a file", error);
    if (size > tally->limit - tally->bytes) {
        g_autofree char *limit = g_format_size_full(tally->limit, G_FORMAT_SIZE_IEC_UNITS);
        return fail(error, ERROR_TOO_LARGE, "the tree's files take more than %s", limit);
    }
    tally->bytes += size;
    return true;
}

static bool tally_tree(Tally *tally, const git_tree *tree, int depth, GError **error)
{
    tally->entries += git_tree_entrycount(tree);
    if (tally->entries > MAX_ENTRIES)
        return fail(error, ERROR_TOO_LARGE, "the tree has more than %d files", MAX_ENTRIES);
    if (depth > MAX_DEPTH)
        return fail(error, ERROR_TOO_LARGE, "the tree nests more than %d folders", MAX_DEPTH);

    for (size_t i = 0; i < git_tree_entrycount(tree); i++)
        if (!tally_entry(tally, git_tree_entry_byindex(tree, i), depth, error))
            return false;
    return true;
}

/* A name that comes twice, or a link to nowhere or too far, is the tree's fault. */
static bool fail_to_write(const char *name, GError **error)
{
    int cause = errno;
    bool is_invalid = cause == EEXIST || cause == ENAMETOOLONG || cause == ENOENT;
    g_autofree char *shown = shown_name(name);
    return fail(error, is_invalid ? ERROR_INVALID : ERROR_FAILED, "checking out %s: %s", shown,
                g_strerror(cause));
}

static bool write_file(int folder, const char *name, const git_blob *blob, mode_t mode)
{
    g_auto(Descriptor) file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0 || fchmod(file, mode) < 0)
        return false;

    const char *bytes = git_blob_rawcontent(blob);
    for (size_t done = 0, size = git_blob_rawsize(blob); done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(file, bytes + done, size - done));
        if (count < 0)
            return false;
        done += count;
    }
    return true;
}

static bool write_blob(Source *source, const git_tree_entry *entry, int folder, GError **error)
{
    const char *name = git_tree_entry_name(entry);
    g_autoptr(git_blob) blob = NULL;
    if (git_blob_lookup(&blob, source->repository, git_tree_entry_id(entry)) < 0)
        return source_fail(source, "reading a file", error);

    git_filemode_t mode = git_tree_entry_filemode(entry);
    if (mode != GIT_FILEMODE_LINK)
        return write_file(folder, name, blob, mode & 0777) || fail_to_write(name, error);

    g_autofree char *target = g_strndup(git_blob_rawcontent(blob), git_blob_rawsize(blob));
    return symlinkat(target, folder, name) == 0 || fail_to_write(name, error);
}

static bool write_tree(Source *source, const git_tree *tree, int folder, GError **error);

/* A submodule is a folder that stays empty. */
static bool write_folder(Source *source, const git_tree_entry *entry, int parent, GError **error)
{
    const char *name = git_tree_entry_name(entry);
    if (mkdirat(parent, name, 0755) < 0 || fchmodat(parent, name, 0755, 0) < 0)
        return fail_to_write(name, error);
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE)
        return true;

    g_auto(Descriptor) folder = openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return fail_to_write(name, error);

    g_autoptr(git_tree) subtree = subtree_at(source, entry, error);
    return subtree && write_tree(source, subtree, folder, error);
}

static bool write_tree(Source *source, const git_tree *tree, int folder, GError **error)
{
    for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        bool is_blob = git_tree_entry_type(entry) == GIT_OBJECT_BLOB;
        if (!(is_blob ? write_blob : write_folder)(source, entry, folder, error))
            return false;
    }
    return true;
}

bool source_check_out(Source *source, const char *tree, const char *folder, guint64 limit,
                      GError **error)
{
    g_autoptr(git_tree) root = source_find_tree(source, tree, error);
    if (!root || !tally_tree(&(Tally){ .source = source, .limit = limit }, root, 0, error))
        return false;

    g_auto(Descriptor) descriptor = open(folder, O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, "opening %s", folder);
    return write_tree(source, root, descriptor, error);
}
