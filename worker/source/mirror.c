/* mirror.c - a bare copy of a project's repository, which tare owns and can always make again.
 *
 * Whoever fetches holds a lock beside the folder. Readers need none, since objects never change.
 * The objects of a patched tree stay in memory, so reviews leave nothing behind.
 *
 * A lost object can pass for a commit that never was, so each fetch ends by sealing the mirror, and
 * one whose seal does not hold is made again.
 */
#include "worker/disk/files.h"
#include "worker/disk/seal.h"
#include "worker/source/fetch.h"
#include "worker/source/git.h"
#include "worker/source/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <git2/sys/mempack.h>
#include <string.h>
#include <sys/file.h>

#define MAX_PACKS 30
#define MAX_LOOSE_REFS 100
#define LOCK_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)

static char *damage_mark(const char *folder)
{
    return g_build_filename(folder, "damaged", NULL);
}

static char *seal_file(const char *folder)
{
    return g_build_filename(folder, "seal", NULL);
}

bool mirror_is_intact(const char *folder)
{
    g_autofree char *mark = damage_mark(folder), *file = seal_file(folder);
    g_autofree char *kept = seal_read_text(file), *seal = seal_of_folders(folder);
    return g_strcmp0(kept, seal) == 0 && !g_file_test(mark, G_FILE_TEST_EXISTS);
}

static bool sync_if_new(const FTSENT *entry, void *since)
{
    bool is_new = entry->fts_info == FTS_F && entry->fts_statp->st_ctime >= *(time_t *)since;
    g_auto(Descriptor) file = is_new ? open(entry->fts_path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0)
        fsync(file);
    return true;
}

/* New packs reach the disk first, so that the seal also holds after a power cut. */
static void renew_seal(const Source *source, time_t since)
{
    g_autofree char *file = seal_file(source->identity);
    g_autofree char *kept = seal_read_text(file), *seal = seal_of_folders(source->identity);
    if (g_strcmp0(kept, seal) == 0)
        return;

    g_autofree char *objects = g_build_filename(source->identity, "objects", "pack", NULL);
    files_walk(objects, sync_if_new, &since);
    unlink(file);
    seal_write_file(file, seal, strlen(seal), NULL);
}

void mirror_mark_damaged(Source *source)
{
    g_autofree char *mark = damage_mark(source->identity);
    g_file_set_contents(mark, "", 0, NULL);
}

/* The lock lasts until the descriptor is closed. */
static bool lock(const Source *source, Descriptor *descriptor, GError **error)
{
    g_autofree char *path = g_strconcat(source->identity, ".lock", NULL);
    *descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*descriptor < 0)
        return fail_errno(error, "opening %s", path);

    while (flock(*descriptor, LOCK_EX | LOCK_NB) < 0) {
        if (errno != EWOULDBLOCK)
            return fail_errno(error, "locking %s", path);
        if (remote_is_canceled(source->remote))
            return fail(error, ERROR_CANCELED, "the fetch was canceled");
        g_usleep(LOCK_INTERVAL);
    }
    return true;
}

static bool attach_objects(Source *source, GError **error)
{
    git_odb_backend *memory;
    if (git_repository_odb(&source->objects, source->repository) < 0 ||
        git_mempack_new(&memory) < 0 ||
        git_odb_add_backend(source->objects, memory, PRIVATE_OBJECTS) < 0)
        return source_fail(source, "opening the mirror", error);

    source_spare_objects(source);
    return true;
}

static bool check_default_branch(Source *source, GError **error)
{
    g_autoptr(git_reference) branch = NULL;
    g_autoptr(git_object) tree = NULL;
    if (git_reference_lookup(&branch, source->repository, source->default_branch) < 0 ||
        git_reference_peel(&tree, branch, GIT_OBJECT_TREE) < 0)
        return source_fail(source, "reading the default branch", error);
    return true;
}

static bool update(Source *source, GError **error)
{
    const char *const refs[] = { "refs/heads/*", "refs/tags/*", NULL };
    Fetch fetch = { .refs = refs };
    bool is_fetched = attach_objects(source, error) && fetch_refs(source, &fetch, error);
    g_autofree char *remote_head = fetch.remote_head;
    if (!is_fetched)
        return false;

    if (remote_head && source_has_ref(source, remote_head))
        source->default_branch = g_steal_pointer(&remote_head);
    if (!source->default_branch)
        source->default_branch = source_find_usual_branch(source, "refs/heads/");
    if (!source->default_branch)
        source->default_branch = source_find_only_branch(source);
    if (!source->default_branch)
        return fail(error, ERROR_INVALID,
                    "the repository has no default branch: it is empty, or its HEAD names none");
    return check_default_branch(source, error);
}

/* Each fetch adds a pack, and each pack slows every look-up. Joining the small ones loses no
 * object, and a reader that misses a pack looks again. */
static void join_packs(Source *source)
{
    g_autofree char *path = g_build_filename(source->identity, "objects", "pack", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    int count = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        count += g_str_has_suffix(name, ".pack");

    g_auto(GitRun) run = { 0 };
    const char *const *repack =
        GIT_ARGUMENTS("repack", "-dnq", "--geometric=2", "--no-write-bitmap-index");
    if (count > MAX_PACKS)
        run_git(source->identity, repack, &run, NULL);
}

static bool count_file(const FTSENT *entry, void *count)
{
    *(int *)count += entry->fts_info == FTS_F;
    return true;
}

/* Each job would read the file of each loose ref, and look at it twice for the seal. */
static void pack_refs(Source *source)
{
    g_autofree char *path = g_build_filename(source->identity, "refs", NULL);
    int count = 0;
    files_walk(path, count_file, &count);

    g_auto(GitRun) run = { 0 };
    if (count > MAX_LOOSE_REFS)
        run_git(source->identity, GIT_ARGUMENTS("pack-refs", "--all"), &run, NULL);
}

static bool make_again(Source *source, GError **error)
{
    g_clear_pointer(&source->objects, git_odb_free);
    g_clear_pointer(&source->repository, git_repository_free);
    g_clear_pointer(&source->default_branch, g_free);

    files_remove(source->identity);
    if (git_repository_init(&source->repository, source->identity, true) < 0)
        return source_fail(source, "making the mirror", error);
    return update(source, error);
}

static bool open_or_make(Source *source, GError **error)
{
    if (!mirror_is_intact(source->identity) ||
        git_repository_open_bare(&source->repository, source->identity) < 0)
        return make_again(source, error);

    g_autoptr(GError) cause = NULL;
    if (update(source, &cause))
        return true;
    if (error_kind(cause) == ERROR_FAILED)
        return make_again(source, error);

    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

Source *source_open_mirror(const char *folder, const Remote *remote, GError **error)
{
    g_autoptr(Source) source = source_new();
    source->remote = g_memdup2(remote, sizeof *remote);
    source->identity = g_canonicalize_filename(folder, NULL);

    g_autofree char *parent = g_path_get_dirname(source->identity);
    g_auto(Descriptor) held = -1;
    if (!files_make_folder(parent, error) || !lock(source, &held, error))
        return NULL;

    time_t start = time(NULL);
    bool is_open = open_or_make(source, error);
    if (is_open) {
        join_packs(source);
        pack_refs(source);
    }
    renew_seal(source, start);
    return is_open ? g_steal_pointer(&source) : NULL;
}

static bool fetch_more(Source *source, const char *ref, const char *commit, GError **error)
{
    const char *const refs[] = { ref, NULL };
    Fetch fetch = { .refs = refs, .commit = commit };

    g_auto(Descriptor) held = -1;
    if (!lock(source, &held, error))
        return false;

    /* What another's killed fetch left behind must not come under the new seal. */
    time_t start = time(NULL);
    bool was_intact = mirror_is_intact(source->identity);
    bool is_fetched = fetch_refs(source, &fetch, error);
    if (was_intact)
        renew_seal(source, start);
    g_free(fetch.remote_head);
    return is_fetched;
}

bool mirror_fetch_ref(Source *source, const char *name, GError **error)
{
    return fetch_more(source, name, NULL, error);
}

bool mirror_fetch_commit(Source *source, const char *digits, GError **error)
{
    return fetch_more(source, "refs/*", digits, error);
}
