/* diff.c - how two trees differ: their paths, or their lines. */
#include "worker/source/extent.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)

/* git's own test: a NUL among the first bytes. */
#define SNIFFED_LENGTH 8000

/* A job lists the changed paths first, so only that checks the trees' extent. */
static git_diff *compare_trees(Source *source, const char *base_tree, const char *head_tree,
                               bool is_checked, GError **error)
{
    g_autoptr(git_tree) base = source_find_tree(source, base_tree, error);
    g_autoptr(git_tree) head = base ? source_find_tree(source, head_tree, error) : NULL;
    if (!head || !(is_checked || extent_check(source, base, head, error)))
        return NULL;

    git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION };
    options.flags = GIT_DIFF_SKIP_BINARY_CHECK;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_NONE;

    git_diff *changes = NULL;
    if (git_diff_tree_to_tree(&changes, source->repository, base, head, &options) < 0)
        source_fail(source, "comparing the trees", error);
    return changes;
}

GStrv source_changed_paths(Source *source, const char *base_tree, const char *head_tree,
                           GError **error)
{
    g_autoptr(git_diff) changes = compare_trees(source, base_tree, head_tree, false, error);
    if (!changes)
        return NULL;

    /* A file that becomes a link comes twice: deleted, then added. */
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *previous = "";
    for (size_t i = 0; i < git_diff_num_deltas(changes); i++) {
        const char *path = git_diff_get_delta(changes, i)->new_file.path;
        if (!g_str_equal(path, previous))
            g_strv_builder_add(paths, path);
        previous = path;
    }
    return g_strv_builder_end(paths);
}

static void add_line(DiffHunk *hunk, const git_diff_line *line)
{
    if (line->origin != ' ' && line->origin != '+' && line->origin != '-')
        return;

    size_t length = line->content_len;
    length -= length > 0 && line->content[length - 1] == '\n';
    length -= length > 0 && line->content[length - 1] == '\r';

    DiffLine added = { line->origin, MAX(line->old_lineno, 0), MAX(line->new_lineno, 0),
                       g_strndup(line->content, length) };
    g_array_append_val(hunk->lines, added);
}

/* One file's hunks as they arrive, with the room that is left for all files. */
typedef struct {
    DiffFile *file;
    DiffHunk *hunk;
    size_t room;
} Reading;

static int on_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *hunk, void *data)
{
    Reading *reading = data;
    reading->hunk = diff_add_hunk(reading->file, hunk->old_start, hunk->old_lines, hunk->new_start,
                                  hunk->new_lines);
    return 0;
}

static int on_line(const git_diff_delta *delta G_GNUC_UNUSED,
                   const git_diff_hunk *hunk G_GNUC_UNUSED, const git_diff_line *line, void *data)
{
    Reading *reading = data;
    size_t size = sizeof(DiffLine) + line->content_len;
    if (size > reading->room) {
        reading->file->is_too_large = true;
        return GIT_EUSER;
    }
    reading->room -= size;
    add_line(reading->hunk, line);
    return 0;
}

/* Leaves `blob` NULL for a side that is absent, a submodule, or too large. */
static int read_side(Source *source, const git_diff_file *side, DiffFile *file, git_blob **blob)
{
    size_t size;
    git_object_t type;
    if (side->mode == GIT_FILEMODE_UNREADABLE || side->mode == GIT_FILEMODE_COMMIT)
        return 0;
    if (git_odb_read_header(&size, &type, source->objects, &side->id) < 0)
        return -1;

    file->is_too_large |= size > DIFF_MAX_FILE_SIZE;
    if (size > DIFF_MAX_FILE_SIZE)
        return 0;
    if (git_blob_lookup(blob, source->repository, &side->id) < 0)
        return -1;

    file->is_binary |= memchr(git_blob_rawcontent(*blob), 0, MIN(size, SNIFFED_LENGTH)) != NULL;
    return 0;
}

/* The text alone decides what is binary, so that no .gitattributes hides lines from blame. */
static int read_hunks(Source *source, const git_diff_delta *delta, DiffFile *file, size_t *room)
{
    g_autoptr(git_blob) old = NULL;
    g_autoptr(git_blob) new = NULL;
    if (read_side(source, &delta->old_file, file, &old) < 0 ||
        read_side(source, &delta->new_file, file, &new) < 0)
        return -1;
    if (file->is_binary || file->is_too_large)
        return 0;

    git_diff_options options = { .version = GIT_DIFF_OPTIONS_VERSION };
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    options.context_lines = DIFF_CONTEXT;

    Reading reading = { .file = file, .room = *room };
    int status =
        git_diff_blobs(old, NULL, new, NULL, &options, NULL, NULL, on_hunk, on_line, &reading);
    if (file->is_too_large) {
        g_ptr_array_set_size(file->hunks, 0);
        return 0;
    }
    *room = reading.room;
    return status;
}

static int read_files(Source *source, git_diff *changes, Diff *diff)
{
    git_diff_find_options renames = { .version = GIT_DIFF_FIND_OPTIONS_VERSION };
    renames.flags = GIT_DIFF_FIND_RENAMES;
    renames.rename_limit = 1000;
    if (git_diff_find_similar(changes, &renames) < 0)
        return -1;

    size_t room = DIFF_MAX_SIZE;
    for (size_t i = 0; i < git_diff_num_deltas(changes); i++) {
        const git_diff_delta *delta = git_diff_get_delta(changes, i);
        DiffFile *file =
            diff_add_file(diff, delta->status == GIT_DELTA_ADDED ? NULL : delta->old_file.path,
                          delta->status == GIT_DELTA_DELETED ? NULL : delta->new_file.path);
        if (read_hunks(source, delta, file, &room) < 0)
            return -1;
    }
    return 0;
}

Diff *source_diff(Source *source, const char *base_tree, const char *head_tree, GError **error)
{
    g_autoptr(git_diff) changes = compare_trees(source, base_tree, head_tree, true, error);
    if (!changes)
        return NULL;

    g_autoptr(Diff) diff = diff_new();
    if (read_files(source, changes, diff) < 0) {
        source_fail(source, "comparing the trees", error);
        return NULL;
    }
    return g_steal_pointer(&diff);
}
