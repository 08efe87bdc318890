/* apply.c - apply each step of a patch with git, in a scratch repository.
 *
 * That repository holds only the files that the step touches. So git sees no hook, attribute or
 * setting of the project's, touches none of its objects, and takes no longer in a large tree.
 */
#include "worker/source/apply.h"

#include "worker/disk/files.h"
#include "worker/source/tree_edit.h"

#include <string.h>

/* Each round starts a process. */
#define MAX_ROUNDS (2 * PATCH_MAX_STEPS)

#define MAX_SEARCH 1000000000

struct Applier {
    Source *source;
    git_tree *tree; /* As patched so far. */
    char *folder;
    git_repository *repository;
    git_index *index;
    guint rounds;
    guint64 bytes, search; /* So far: see check_cost. */
};

static void applier_clear(Applier *applier)
{
    git_tree_free(applier->tree);
    git_index_free(applier->index);
    git_repository_free(applier->repository);
    if (applier->folder)
        files_remove(applier->folder);
    g_free(applier->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Applier, applier_clear)

static bool fail_in_scratch(GError **error)
{
    return fail(error, ERROR_FAILED, "applying the patch: %s", libgit2_cause());
}

bool applier_run(Applier *applier, const GString *diff, const char *const *options, GitRun *run,
                 GError **error)
{
    /* Written in place, to spare an fsync. GLib 2.74 then does not truncate what is there. */
    g_autofree char *path = g_build_filename(applier->folder, "diff", NULL);
    unlink(path);
    if (!g_file_set_contents_full(path, diff->str, diff->len, 0, 0600, error))
        return false;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "apply", "--cached", "--whitespace=nowarn", "diff", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return run_git_confined(applier->folder, (const char *const *)arguments, run, error);
}

static int copy_blob(const git_blob *blob, git_repository *to)
{
    git_oid id;
    return git_blob_create_from_buffer(&id, to, git_blob_rawcontent(blob), git_blob_rawsize(blob));
}

static guint64 count_lines(const git_blob *blob)
{
    const char *text = git_blob_rawcontent(blob), *end = text + git_blob_rawsize(blob);
    guint64 count = 0;
    for (; (text = memchr(text, '\n', end - text)); text++)
        count++;
    return count;
}

/* For each hunk, git may search the whole file,
 * and moves the rest of it. `content` may be NULL. */
static bool check_cost(Applier *applier, const git_blob *content, guint hunks, GError **error)
{
    if (!change_count_bytes(&applier->bytes, content, error))
        return false;

    applier->search += content && hunks ? hunks * count_lines(content) : 0;
    return applier->search <= MAX_SEARCH ||
           fail(error, ERROR_TOO_LARGE,
                "the hunks times their files' lines pass %d; push a ref instead", MAX_SEARCH);
}

static bool stage_files(Applier *applier, const GArray *changes, GError **error)
{
    git_index_clear(applier->index);
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!change->entry)
            continue;

        git_index_entry entry = {
            .path = change->old_path,
            .id = *git_tree_entry_id(change->entry),
            .mode = git_tree_entry_filemode(change->entry),
        };
        if ((change->content && copy_blob(change->content, applier->repository) < 0) ||
            git_index_add(applier->index, &entry) < 0)
            return fail_in_scratch(error);
    }
    return git_index_write(applier->index) == 0 || fail_in_scratch(error);
}

static bool collect_file(Applier *applier, const git_index_entry *entry, TreeEdits *edits,
                         GError **error)
{
    g_autoptr(git_blob) blob = NULL;
    tree_edits_put(edits, entry->path, &entry->id, entry->mode);
    if (entry->mode == GIT_FILEMODE_COMMIT)
        return true;

    if (git_blob_lookup(&blob, applier->repository, &entry->id) < 0)
        return fail_in_scratch(error);
    return check_cost(applier, blob, 0, error) &&
           (copy_blob(blob, applier->source->repository) == 0 || fail_in_scratch(error));
}

/* The files that were staged give way to those that git left in the index. */
static bool collect_files(Applier *applier, const GArray *changes, GError **error)
{
    g_autoptr(TreeEdits) edits = tree_edits_new();
    for (guint i = 0; i < changes->len; i++)
        tree_edits_remove(edits, g_array_index(changes, Change, i).old_path);

    if (git_index_read(applier->index, true) < 0)
        return fail_in_scratch(error);
    for (size_t i = 0; i < git_index_entrycount(applier->index); i++)
        if (!collect_file(applier, git_index_get_byindex(applier->index, i), edits, error))
            return false;

    g_autoptr(git_tree) before = applier->tree;
    applier->tree = tree_edits_apply(applier->source, before, edits, error);
    return applier->tree != NULL;
}

static bool apply_round(Applier *applier, PatchFile *const *files, guint count, GError **error)
{
    if (++applier->rounds > MAX_ROUNDS)
        return fail(error, ERROR_TOO_LARGE, "the patch returns to its files more than %d times",
                    MAX_ROUNDS);

    g_autoptr(GArray) changes = changes_locate(applier->source, applier->tree, files, count, error);
    if (!changes)
        return false;

    g_autoptr(GString) diff = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!check_cost(applier, change->content, change->file->hunks->len, error) ||
            !change_check_fit(change, error))
            return false;
        change_write(change, NULL, diff);
    }

    g_auto(GitRun) run = { 0 };
    const char *zero = changes_lack_context(changes) ? "--unidiff-zero" : NULL;
    if (!stage_files(applier, changes, error) ||
        !applier_run(applier, diff, GIT_ARGUMENTS(zero), &run, error))
        return false;
    return run.status == 0 ? collect_files(applier, changes, error)
                           : changes_explain_misfit(applier, changes, &run, error);
}

/* In one git diff, each copy and rename starts from the base, even if its source changes too. */
static bool builds_on(const PatchFile *file, GHashTable *written)
{
    bool is_move = patch_action_moves(file->action);
    const PatchFile *earlier =
        g_hash_table_lookup(written, is_move ? file->old_name : file->new_name);
    if (!earlier || !is_move)
        return earlier != NULL;

    if (file->old_id && earlier->old_id)
        return !g_str_equal(file->old_id, earlier->old_id) &&
               g_str_equal(file->old_id, earlier->new_id);
    return earlier->action == PATCH_CREATE ||
           (earlier->action == PATCH_EDIT && file->action == PATCH_RENAME);
}

/* Diffs that were joined with cat may return to a file. Given those at once, git loses modes. */
static bool apply_step(Applier *applier, const PatchStep *step, GError **error)
{
    PatchFile *const *files = (PatchFile *const *)step->files->pdata;
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    guint first = 0;

    for (guint i = 0; i < step->files->len; i++) {
        if (builds_on(files[i], written)) {
            if (!apply_round(applier, files + first, i - first, error))
                return false;
            g_hash_table_remove_all(written);
            first = i;
        }
        g_hash_table_insert(written, files[i]->new_name, files[i]);
    }
    return apply_round(applier, files + first, step->files->len - first, error);
}

static bool applier_open(Applier *applier, git_tree *base, GError **error)
{
    git_tree_dup(&applier->tree, base);
    applier->folder = g_dir_make_tmp("tare-patch-XXXXXX", error);
    if (!applier->folder)
        return false;

    if (git_repository_init(&applier->repository, applier->folder, true) < 0 ||
        git_repository_index(&applier->index, applier->repository) < 0)
        return fail_in_scratch(error);
    return true;
}

git_tree *source_apply(Source *source, git_tree *base, const Patch *patch, GError **error)
{
    g_auto(Applier) applier = { .source = source };
    if (!applier_open(&applier, base, error))
        return NULL;

    guint count = patch->steps->len;
    for (guint i = 0; i < count; i++) {
        const PatchStep *step = patch->steps->pdata[i];
        if (apply_step(&applier, step, error))
            continue;

        if (count > 1)
            g_prefix_error(error, "patch %u of %u (%s): ", i + 1, count,
                           step->title ? step->title : "untitled");
        return NULL;
    }
    return g_steal_pointer(&applier.tree);
}
