/* work_tree.c - the tree that `git add --all` would stage, without staging it.
 *
 * git status says which files differ from HEAD. It knows every kind of index and ignore file, and
 * trusts the index's file times, so only those files are read.
 */
#include "worker/source/git.h"
#include "worker/source/tree_edit.h"

#include <git2/sys/repository.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NOBODY "tare <> 0 +0000"
#define EDITS "Uncommitted edits, as tare found them\n"

static char *in_work_tree(Source *source, const char *path)
{
    return g_build_filename(git_repository_workdir(source->repository), path, NULL);
}

/* GIT_FILEMODE_UNREADABLE for anything that git would not store as a file. */
static git_filemode_t mode_on_disk(Source *source, const char *path)
{
    g_autofree char *file = in_work_tree(source, path);
    struct stat status;
    if (lstat(file, &status) < 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
        return GIT_FILEMODE_UNREADABLE;
    if (S_ISLNK(status.st_mode))
        return GIT_FILEMODE_LINK;
    return status.st_mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

/* The same edits always give the same commit. */
static bool commit_edits(Source *source, const git_tree *tree, git_oid *id, GError **error)
{
    g_autofree char *tree_id = id_to_text(git_tree_id(tree)), *parent = id_to_text(id);
    g_autofree char *commit = g_strdup_printf(
        "tree %s\nparent %s\nauthor " NOBODY "\ncommitter " NOBODY "\n\n" EDITS, tree_id, parent);
    return git_odb_write(id, source->objects, commit, strlen(commit), GIT_OBJECT_COMMIT) == 0 ||
           source_fail(source, "noting a submodule's edits", error);
}

bool work_tree_commit_under(Source *source, const git_oid *link, git_oid *real)
{
    g_autoptr(git_commit) commit = NULL;
    if (source->remote || git_commit_lookup(&commit, source->repository, link) < 0 ||
        !g_str_equal(git_commit_message(commit), EDITS) || git_commit_parentcount(commit) != 1)
        return false;

    *real = *git_commit_parent_id(commit, 0);
    return true;
}

static bool read_submodule(Source *source, const char *path, git_oid *id, GError **error)
{
    g_autofree char *folder = in_work_tree(source, path);
    g_autoptr(Source) inner = source_open_local(folder, source->scratch, error);
    if (!inner)
        return false;
    if (g_str_equal(inner->identity, source->identity) ||
        git_reference_name_to_id(id, inner->repository, "HEAD") < 0)
        return fail(error, ERROR_INVALID, "it is a submodule with no commit checked out");

    g_autoptr(git_tree) committed = source_tree_of(inner, id, error);
    g_autoptr(git_tree) edited = committed ? source_read_work_tree(inner, committed, error) : NULL;
    return edited && (git_oid_equal(git_tree_id(edited), git_tree_id(committed)) ||
                      commit_edits(inner, edited, id, error));
}

static bool read_file(Source *source, const char *path, git_filemode_t mode, TreeEdits *edits,
                      GError **error)
{
    git_oid id = { 0 };
    bool is_read = true;
    if (mode == GIT_FILEMODE_COMMIT)
        is_read = read_submodule(source, path, &id, error);
    else if (mode != GIT_FILEMODE_UNREADABLE &&
             git_blob_create_from_workdir(&id, source->repository, path) < 0)
        is_read = fail(error, ERROR_FAILED, "%s", libgit2_cause());

    if (!is_read) {
        g_autofree char *shown = shown_name(path);
        g_prefix_error(error, "reading %s: ", shown);
        return false;
    }
    tree_edits_put(edits, path, &id, mode);
    return true;
}

/* A record of git status --porcelain=v2, where the fields that matter here are in capitals:
 *
 *     1 XY sub head-mode INDEX-MODE WORK-MODE head-id INDEX-ID PATH
 *     u xy sub mode mode mode WORK-MODE id id id PATH
 *     ? PATH
 */
static bool read_status(Source *source, const char *record, TreeEdits *edits, GError **error)
{
    if (*record == '?' && !g_str_has_suffix(record, "/"))
        return read_file(source, record + 2, mode_on_disk(source, record + 2), edits, error);
    if (*record != '1' && *record != 'u')
        return true;

    g_auto(GStrv) fields = g_strsplit(record, " ", *record == '1' ? 9 : 11);
    if (*record == 'u')
        return read_file(source, fields[10], strtol(fields[6], NULL, 8), edits, error);
    if (fields[1][1] != '.')
        return read_file(source, fields[8], strtol(fields[5], NULL, 8), edits, error);

    git_oid staged;
    git_oid_fromstr(&staged, fields[7]);
    tree_edits_put(edits, fields[8], &staged, strtol(fields[4], NULL, 8));
    return true;
}

/* A record of git ls-files -v. git status never looks at a file that is marked assume-unchanged
 * (a small letter) or skip-worktree (S), but an edit to one is an edit all the same. */
static bool read_unwatched(Source *source, const char *record, TreeEdits *edits, GError **error)
{
    if (!g_ascii_islower(*record) && *record != 'S')
        return true;

    git_filemode_t mode = mode_on_disk(source, record + 2);
    return mode == GIT_FILEMODE_UNREADABLE || read_file(source, record + 2, mode, edits, error);
}

typedef bool ReadRecord(Source *source, const char *record, TreeEdits *edits, GError **error);

static bool read_records(Source *source, const char *const *arguments, ReadRecord *read,
                         TreeEdits *edits, GError **error)
{
    g_auto(GitRun) run = { 0 };
    if (!run_git_as_user(git_repository_workdir(source->repository), arguments, &run, error))
        return false;
    if (run.status != 0)
        return run_fail(&run, ERROR_UNAVAILABLE, error);

    for (const char *record = run.output; *record; record += strlen(record) + 1)
        if (!read(source, record, edits, error))
            return false;
    return true;
}

/* libgit2 looks in the index for attributes, but cannot read a split or a sparse one. */
static void ensure_readable_index(Source *source)
{
    g_autoptr(git_index) index = NULL;
    if (git_repository_index(&index, source->repository) < 0 && git_index_new(&index) == 0)
        git_repository_set_index(source->repository, index);
}

git_tree *source_read_work_tree(Source *source, git_tree *head, GError **error)
{
    const char *const *status = GIT_ARGUMENTS("status", "--porcelain=v2", "-z", "--no-renames",
                                              "--untracked-files=all", "--ignore-submodules=none");
    const char *const *listing = GIT_ARGUMENTS("ls-files", "-v", "-z");

    g_autoptr(TreeEdits) edits = tree_edits_new();
    ensure_readable_index(source);
    if (!read_records(source, status, read_status, edits, error) ||
        !read_records(source, listing, read_unwatched, edits, error))
        return NULL;
    return tree_edits_apply(source, head, edits, error);
}

char *source_work_tree(Source *source, GError **error)
{
    git_oid head;
    if (git_repository_is_bare(source->repository) ||
        git_reference_name_to_id(&head, source->repository, "HEAD") < 0)
        return fail_null(error, ERROR_INVALID, "this needs a work tree with a commit");

    g_autoptr(git_tree) committed = source_tree_of(source, &head, error);
    g_autoptr(git_tree) edited = committed ? source_read_work_tree(source, committed, error) : NULL;
    return edited ? id_to_text(git_tree_id(edited)) : NULL;
}
