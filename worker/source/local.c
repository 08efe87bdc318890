/* local.c - a view of the user's repository that writes nothing to it, not even a file's time. */
#include "worker/disk/files.h"
#include "worker/source/repository.h"

#include <git2/sys/repository.h>
#include <string.h>

#define BRANCHES "refs/heads/"
#define ORIGIN "refs/remotes/origin/"

static bool open_repository(Source *source, const char *path, GError **error)
{
    int status =
        git_repository_open_ext(&source->repository, path, GIT_REPOSITORY_OPEN_CROSS_FS, NULL);
    if (status == 0)
        return true;

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *shown = shown_name(absolute);
    if (strstr(libgit2_cause(), "objectformat"))
        return fail(error, ERROR_INVALID,
                    "the repository at %s uses SHA-256, which tare cannot read", shown);
    if (status == GIT_ENOTFOUND)
        return fail(error, ERROR_NOT_FOUND, "%s is not in a git repository", shown);
    return fail(error, ERROR_INVALID, "cannot read the repository at %s: %s", shown,
                libgit2_cause());
}

static bool redirect_objects(Source *source, const char *scratch, GError **error)
{
    g_autofree char *ours = g_build_filename(scratch, "objects", NULL);
    if (!files_make_folder(ours, error))
        return false;

    git_odb_backend *backend;
    if (git_odb_new(&source->objects) < 0 ||
        git_odb_backend_loose(&backend, ours, 1, false, 0, 0) < 0 ||
        git_odb_add_backend(source->objects, backend, PRIVATE_OBJECTS) < 0 ||
        git_repository_set_odb(source->repository, source->objects) < 0)
        return source_fail(source, "opening the repository's objects", error);

    source->scratch = g_strdup(scratch);
    return source_borrow_objects(source, source->identity, error);
}

static char *find_origin_head(Source *source)
{
    g_autoptr(git_reference) head = NULL;
    if (git_reference_lookup(&head, source->repository, ORIGIN "HEAD") < 0)
        return NULL;

    const char *name = git_reference_symbolic_target(head);
    bool is_usable = name && g_str_has_prefix(name, ORIGIN) && source_has_ref(source, name);
    return is_usable ? g_strdup(name) : NULL;
}

static char *find_configured_branch(Source *source)
{
    g_autoptr(git_config) config = NULL;
    const char *name;
    if (git_repository_config_snapshot(&config, source->repository) < 0 ||
        git_config_get_string(&name, config, "init.defaultBranch") < 0)
        return NULL;
    return source_find_ref(source, BRANCHES, name);
}

bool source_is_incomplete_clone(Source *source)
{
    g_autoptr(git_config) config = NULL;
    const char *refspec;
    return git_repository_config_snapshot(&config, source->repository) == 0 &&
           git_config_get_string(&refspec, config, "remote.origin.fetch") == 0 &&
           (!strchr(refspec, '*') || git_repository_is_shallow(source->repository) == 1);
}

/* What the project's own remote says outranks the user's taste in new repositories. */
static char *find_default_ref(Source *source)
{
    char *ref = find_origin_head(source);
    if (!ref)
        ref = source_find_usual_branch(source, ORIGIN);
    if (!ref)
        ref = find_configured_branch(source);
    if (!ref)
        ref = source_find_usual_branch(source, BRANCHES);
    return ref || source_is_incomplete_clone(source) ? ref : source_find_only_branch(source);
}

static void find_default_branch(Source *source)
{
    g_autofree char *ref = find_default_ref(source);
    if (!ref)
        return;

    const char *name = ref + strlen(g_str_has_prefix(ref, ORIGIN) ? ORIGIN : BRANCHES);
    source->default_branch = source_find_ref(source, BRANCHES, name);
    if (!source->default_branch) {
        source->default_branch = g_steal_pointer(&ref);
        return;
    }

    /* In a fork, the branch often follows another remote than origin. */
    g_auto(git_buf) upstream = GIT_BUF_INIT;
    if (git_branch_upstream_name(&upstream, source->repository, source->default_branch) == 0)
        source->default_upstream = source_find_ref(source, "", upstream.ptr);
    if (!source->default_upstream)
        source->default_upstream = source_find_ref(source, ORIGIN, name);
}

Source *source_open_local(const char *path, const char *scratch, GError **error)
{
    g_autoptr(Source) source = source_new();
    if (!open_repository(source, path, error))
        return NULL;

    source->identity = g_canonicalize_filename(git_repository_commondir(source->repository), NULL);
    if (!redirect_objects(source, scratch, error))
        return NULL;

    find_default_branch(source);
    return g_steal_pointer(&source);
}
