#include "worker/source/submodule_store.h"

#include "core/digest.h"

#include <string.h>

#define PATIENCE 30

void store_clear(Store *store)
{
    g_free(store->address);
    g_free(store->git_folder);
    g_free(store->own_git_folder);
    g_free(store->work_tree);
}

/* As in git, a repository with no origin is its own. */
static char *find_own_address(Source *source)
{
    const char *work_tree = git_repository_workdir(source->repository), *url;
    const char *folder = work_tree ? work_tree : source->identity;

    g_autoptr(git_config) config = NULL;
    if (git_repository_config_snapshot(&config, source->repository) < 0 ||
        git_config_get_string(&url, config, "remote.origin.url") < 0)
        return g_strdup(folder);
    return strchr(url, ':') ? g_strdup(url) : g_canonicalize_filename(url, folder);
}

Store store_of_source(Source *source)
{
    return (Store){
        .address = source->remote ? g_strdup(source->remote->url) : find_own_address(source),
        .git_folder = g_strdup(source->identity),
        .own_git_folder = g_strdup(git_repository_path(source->repository)),
        .work_tree = g_strdup(git_repository_workdir(source->repository)),
    };
}

static bool take_if_it_has(Store *store, const char *folder, const git_oid *id)
{
    g_autoptr(git_repository) repository = NULL;
    g_autoptr(git_commit) commit = NULL;
    int flags = GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_BARE;
    if (git_repository_open_ext(&repository, folder, flags, NULL) < 0 ||
        git_commit_lookup(&commit, repository, id) < 0)
        return false;

    store->git_folder = g_strdup(git_repository_commondir(repository));
    store->own_git_folder = g_strdup(git_repository_path(repository));
    return true;
}

bool store_find_own(Store *store, const Store *parent, const Module *module, const git_oid *commit)
{
    if (parent->work_tree) {
        store->work_tree = g_build_filename(parent->work_tree, module->path, NULL);
        if (take_if_it_has(store, store->work_tree, commit))
            return true;
    }

    const char *git_folders[] = { parent->own_git_folder, parent->git_folder };
    for (size_t i = 0; i < G_N_ELEMENTS(git_folders) && !strstr(module->name, ".."); i++) {
        g_autofree char *folder = g_build_filename(git_folders[i], "modules", module->name, NULL);
        if (take_if_it_has(store, folder, commit))
            return true;
    }
    return false;
}

bool store_find_mirror(Store *store, const SubmodulePolicy *policy, const Remote *login,
                       const git_oid *commit, GError **error)
{
    g_autofree char *name = digest_texts(store->address, NULL), *id = id_to_text(commit);
    g_autofree char *folder = g_build_filename(policy->mirrors, name, NULL);
    if (mirror_is_intact(folder) && take_if_it_has(store, folder, commit))
        return true;

    Remote remote = {
        .url = store->address,
        .username = login ? login->username : NULL,
        .password = login ? login->password : NULL,
        .canceled = policy->canceled,
        .patience = PATIENCE,
        .was_reached = login != NULL, /* It is on the project's own host. */
    };
    g_autoptr(Source) mirror = source_open_mirror(folder, &remote, error);
    if (!mirror ||
        (!git_odb_exists(mirror->objects, commit) && !mirror_fetch_commit(mirror, id, error)))
        return false;

    g_autofree char *shown = shown_name(store->address);
    return take_if_it_has(store, folder, commit) ||
           fail(error, ERROR_NOT_FOUND, "%s has no commit %s; push it there first", shown, id);
}
