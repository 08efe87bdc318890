/* check_out.c - write a tree's files, exactly as they are stored.
 *
 * Every file is created anew, by one name within an open folder, so no tree can write through a
 * symbolic link or outside. A first walk adds up the sizes, so a refused tree writes nothing.
 */
#include "worker/disk/files.h"
#include "worker/source/extent.h"
#include "worker/source/scribes.h"
#include "worker/source/tree_edit.h"
#include "worker/source/tree_pair.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* A few small trees that name each other can stand for any number of empty files. */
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
    if (depth > MAX_TREE_DEPTH)
        return fail(error, ERROR_TOO_LARGE, "the tree nests more than %d folders", MAX_TREE_DEPTH);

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

/* A folder that is being written. */
typedef struct {
    Source *source;
    Scribes *scribes;
    int descriptor;
    const char *path;
} Place;

static bool write_entries(const Place *place, TreePair *pair, GError **error);

static bool write_folder(const Place *parent, const TreePair *pair, GError **error)
{
    g_auto(TreePair) inner = { 0 };
    if (!tree_pair_enter(&inner, parent->source, pair, error))
        return false;

    int folder = -1;
    if (mkdirat(parent->descriptor, pair->name, 0755) < 0 ||
        fchmodat(parent->descriptor, pair->name, 0755, 0) < 0 ||
        (folder = openat(parent->descriptor, pair->name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) < 0)
        return fail_to_write(pair->name, error);

    g_autofree char *path = g_strconcat(parent->path, "/", pair->name, NULL);
    return write_entries(&(Place){ parent->source, parent->scribes, folder, path }, &inner, error);
}

static bool write_entry(const Place *place, Shelving *shelving, const TreePair *pair,
                        GError **error)
{
    if (entry_is_folder(pair->after))
        return write_folder(place, pair, error);

    /* A whiteout, which anyone may make. */
    if (!pair->after)
        return mknodat(place->descriptor, pair->name, S_IFCHR, 0) == 0 ||
               fail_to_write(pair->name, error);

    git_blob *blob = NULL;
    if (git_blob_lookup(&blob, place->source->repository, git_tree_entry_id(pair->after)) < 0)
        return source_fail(place->source, "reading a file", error);

    shelving_add(shelving, pair->name, blob, git_tree_entry_filemode(pair->after));
    return true;
}

/* Closes the descriptor. */
static bool write_entries(const Place *place, TreePair *pair, GError **error)
{
    g_autoptr(Shelving) shelving = shelving_open(place->scribes, place->descriptor, place->path);
    while (tree_pair_next(pair))
        if (!write_entry(place, shelving, pair, error))
            return false;
    return true;
}

bool source_check_out_over(Source *source, const char *old, const char *tree, const char *folder,
                           guint64 limit, const Finisher *finisher, GError **error)
{
    g_auto(TreePair) roots = { 0 };
    if (!check_size(source, old, tree, (TreeSize){ MAX_TREE_ENTRIES, limit }, error) ||
        !tree_pair_open(&roots, source, old, tree, error))
        return false;

    int descriptor = open(folder, O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, "opening %s", folder);

    Scribes *scribes = scribes_start(finisher);
    bool is_read = write_entries(&(Place){ source, scribes, descriptor, "" }, &roots, error);
    return scribes_end(scribes, error) && is_read;
}

bool source_check_out(Source *source, const char *tree, const char *folder, guint64 limit,
                      GError **error)
{
    return source_check_out_over(source, NULL, tree, folder, limit, NULL, error);
}
