/* check_out.c - write a tree's files, exactly as they are stored.
 *
 * Every file is created anew, by one name within an open folder, so no tree can write through a
 * symbolic link or outside. A first walk adds up the sizes, so a refused tree writes nothing.
 */
#include "worker/files.h"
#include "worker/source/tree_edit.h"
#include "worker/source/tree_pair.h"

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
    TreeSize limit, size;
} Tally;

static bool tally_folder(Tally *tally, TreePair *pair, int depth, GError **error);

static bool tally_file(Tally *tally, const git_tree_entry *entry, GError **error)
{
    size_t size;
    git_object_t type;
    if (git_odb_read_header(&size, &type, tally->source->objects, git_tree_entry_id(entry)) < 0)
        return source_fail(tally->source, "reading a file", error);
    if (size > tally->limit.bytes - tally->size.bytes) {
        g_autofree char *limit = g_format_size_full(tally->limit.bytes, G_FORMAT_SIZE_IEC_UNITS);
        return fail(error, ERROR_TOO_LARGE, "the tree's files take more than %s", limit);
    }
    tally->size.bytes += size;
    return true;
}

static bool tally_entry(Tally *tally, const TreePair *pair, int depth, GError **error)
{
    if (!tree_allows_name(pair->name) || strlen(pair->name) > NAME_MAX) {
        g_autofree char *shown = shown_name(pair->name);
        return fail(error, ERROR_INVALID, "the tree holds the name '%s', which is not allowed",
                    shown);
    }
    if (++tally->size.entries > tally->limit.entries)
        return fail(error, ERROR_TOO_LARGE, "the tree has more than %" G_GUINT64_FORMAT " files",
                    tally->limit.entries);
    if (!entry_is_folder(pair->after))
        return !pair->after || tally_file(tally, pair->after, error);

    g_auto(TreePair) inner = { 0 };
    return tree_pair_enter(&inner, tally->source, pair, error) &&
           tally_folder(tally, &inner, depth + 1, error);
}

static bool tally_folder(Tally *tally, TreePair *pair, int depth, GError **error)
{
    if (depth > MAX_DEPTH)
        return fail(error, ERROR_TOO_LARGE, "the tree nests more than %d folders", MAX_DEPTH);

    while (tree_pair_next(pair))
        if (!tally_entry(tally, pair, depth, error))
            return false;
    return true;
}

static bool check_size(Source *source, const char *old, const char *tree, TreeSize limit,
                       GError **error)
{
    g_auto(TreePair) roots = { 0 };
    return tree_pair_open(&roots, source, old, tree, error) &&
           tally_folder(&(Tally){ .source = source, .limit = limit }, &roots, 0, error);
}

bool source_change_fits(Source *source, const char *old, const char *tree, TreeSize size)
{
    return check_size(source, old, tree, size, NULL);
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

static bool write_entries(Source *source, TreePair *pair, int folder, GError **error);

static bool write_folder(Source *source, const TreePair *pair, int parent, GError **error)
{
    if (mkdirat(parent, pair->name, 0755) < 0 || fchmodat(parent, pair->name, 0755, 0) < 0)
        return fail_to_write(pair->name, error);

    g_auto(Descriptor) folder = openat(parent, pair->name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return fail_to_write(pair->name, error);

    g_auto(TreePair) inner = { 0 };
    return tree_pair_enter(&inner, source, pair, error) &&
           write_entries(source, &inner, folder, error);
}

static bool write_entry(Source *source, const TreePair *pair, int folder, GError **error)
{
    if (entry_is_folder(pair->after))
        return write_folder(source, pair, folder, error);
    if (pair->after)
        return write_blob(source, pair->after, folder, error);

    /* A whiteout, which anyone may make. */
    return mknodat(folder, pair->name, S_IFCHR, 0) == 0 || fail_to_write(pair->name, error);
}

static bool write_entries(Source *source, TreePair *pair, int folder, GError **error)
{
    while (tree_pair_next(pair))
        if (!write_entry(source, pair, folder, error))
            return false;
    return true;
}

bool source_check_out_over(Source *source, const char *old, const char *tree, const char *folder,
                           guint64 limit, GError **error)
{
    g_auto(TreePair) roots = { 0 };
    if (!check_size(source, old, tree, (TreeSize){ MAX_ENTRIES, limit }, error) ||
        !tree_pair_open(&roots, source, old, tree, error))
        return false;

    g_auto(Descriptor) descriptor = open(folder, O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, "opening %s", folder);
    return write_entries(source, &roots, descriptor, error);
}

bool source_check_out(Source *source, const char *tree, const char *folder, guint64 limit,
                      GError **error)
{
    return source_check_out_over(source, NULL, tree, folder, limit, error);
}
