#include "worker/source/submodules.h"

#include "worker/source/address.h"
#include "worker/source/git.h"
#include "worker/source/submodule_store.h"
#include "worker/source/tree_edit.h"

#include <string.h>

#define MAX_DEPTH 10
#define MAX_SUBMODULES 1000
#define MAX_LISTED_COMMITS 100

struct Grafter {
    Source *source;
    const SubmodulePolicy *policy;
    Store top;

    GHashTable *trusted; /* The addresses that the trusted tree names. */
    bool has_read_trusted;
};

/* One repository's part of a tree. */
typedef struct {
    Grafter *grafter;
    Graft *graft;
    bool is_trusted;
    const Store *store;
    const char *path; /* Empty, or ends in a slash. */
    int depth;
} Level;

Grafter *grafter_new(Source *source, const SubmodulePolicy *policy)
{
    Grafter *grafter = g_new(Grafter, 1);
    *grafter = (Grafter){ source, policy, store_of_source(source),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), false };
    return grafter;
}

void grafter_free(Grafter *grafter)
{
    store_clear(&grafter->top);
    g_hash_table_unref(grafter->trusted);
    g_free(grafter);
}

static void submodule_free(void *data)
{
    Submodule *submodule = data;
    g_free(submodule->commit);
    g_free(submodule->git_folder);
    g_free(submodule);
}

void graft_free(Graft *graft)
{
    g_free(graft->tree);
    g_hash_table_unref(graft->submodules);
    g_free(graft);
}

/* Two projects may share a repository. */
static bool is_of_another_project(const Remote *project, const char *address)
{
    for (size_t i = 0; i < json_array_size(project->private_paths); i++) {
        const char *other = json_string_value(json_array_get(project->private_paths, i));
        if (other && address_is_within(address, other) &&
            !(address_is_within(project->url, other) && address_is_within(address, project->url)))
            return true;
    }
    return false;
}

/* A worker's files and ssh key reach every project, so even a trusted tree gets those only where
 * its parent came the same way: from the same host, or from the same folder. */
static bool may_be_trusted(const Level *level, const char *address)
{
    if (!level->is_trusted || !level->grafter->source->remote)
        return level->is_trusted;
    if (address_kind(address) == ADDRESS_LOCAL)
        return address_is_beside(address, level->store->address) &&
               !is_of_another_project(level->grafter->source->remote, address);
    return address_kind(address) == ADDRESS_OPEN ||
           address_shares_origin(address, level->store->address);
}

static bool is_trusted(Grafter *grafter, const char *address)
{
    if (!grafter->has_read_trusted) {
        g_autoptr(Graft) graft = grafter_graft(grafter, grafter->policy->trusted_tree, NULL);
    }
    return g_hash_table_contains(grafter->trusted, address);
}

static bool is_allowed(const SubmodulePolicy *policy, const char *address)
{
    for (const char *const *prefix = policy->allowed; prefix && *prefix; prefix++)
        if (address_is_under(address, *prefix))
            return true;
    return false;
}

/* The project's credentials may read other projects too, so a patch never chooses where they go. */
static bool fetch_store(Grafter *grafter, Store *store, const git_oid *commit, GError **error)
{
    bool is_known = is_trusted(grafter, store->address);
    if (!is_known && !is_allowed(grafter->policy, store->address)) {
        g_autofree char *shown = shown_name(store->address);
        return fail(error, ERROR_INVALID,
                    "its address, %s, is not among those that tare may fetch; whoever starts "
                    "tare can add it with --allow-submodule",
                    shown);
    }

    const Remote *project = grafter->source->remote;
    bool logs_in = is_known && project && address_shares_origin(store->address, project->url);
    return store_find_mirror(store, grafter->policy, logs_in ? project : NULL, commit, error);
}

static bool find_store(const Level *level, const Module *module, const git_oid *commit,
                       Store *store, GError **error)
{
    Grafter *grafter = level->grafter;
    g_autoptr(GError) cause = NULL;
    store->address = address_resolve(level->store->address, module->url ? module->url : "", &cause);
    if (store->address && may_be_trusted(level, store->address))
        g_hash_table_add(grafter->trusted, g_strdup(store->address));

    if (!grafter->source->remote && store_find_own(store, level->store, module, commit)) {
        if (!store->address)
            store->address = g_strdup(store->git_folder);
        return true;
    }
    if (store->address && fetch_store(grafter, store, commit, &cause))
        return true;

    if (grafter->source->remote || error_kind(cause) == ERROR_CANCELED) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    g_autofree char *path = g_strconcat(level->path, module->path, NULL), *shown = shown_name(path);
    return fail(error, ERROR_NOT_FOUND,
                "%s; or fetch it yourself, with 'git submodule update --init --recursive' and "
                "'git -C %s fetch origin %s'",
                cause->message, shown, git_oid_tostr_s(commit));
}

static git_tree *graft_level(const Level *level, git_tree *tree, GError **error);

static git_tree *read_submodule(const Level *level, const Module *module, const char *path,
                                const git_oid *link, GError **error)
{
    Source *source = level->grafter->source;
    if (level->depth == MAX_DEPTH || g_hash_table_size(level->graft->submodules) == MAX_SUBMODULES)
        return fail_null(error, ERROR_TOO_LARGE, "the limit is %d submodules, %d levels deep",
                         MAX_SUBMODULES, MAX_DEPTH);

    git_oid real = *link;
    bool has_edits = work_tree_commit_under(source, link, &real);
    g_auto(Store) store = { 0 };
    if (!find_store(level, module, &real, &store, error) ||
        !source_borrow_objects(source, store.git_folder, error))
        return NULL;

    Submodule submodule = { id_to_text(&real), g_strdup(store.git_folder), has_edits };
    g_hash_table_insert(level->graft->submodules, g_strdup(path),
                        g_memdup2(&submodule, sizeof submodule));

    g_autofree char *folder = g_strconcat(path, "/", NULL);
    Level inner = { level->grafter, level->graft, level->is_trusted,
                    &store,         folder,       level->depth + 1 };
    g_autoptr(git_tree) tree = source_tree_of(source, link, error);
    return tree ? graft_level(&inner, tree, error) : NULL;
}

static git_tree_entry *find_link(const git_tree *tree, const char *path)
{
    g_autoptr(git_tree_entry) entry = NULL;
    bool is_link = path && git_tree_entry_bypath(&entry, tree, path) == 0 &&
                   git_tree_entry_filemode(entry) == GIT_FILEMODE_COMMIT;
    return is_link ? g_steal_pointer(&entry) : NULL;
}

static git_tree *graft_level(const Level *level, git_tree *tree, GError **error)
{
    Source *source = level->grafter->source;
    g_autoptr(GPtrArray) modules = gitmodules_read(source, tree, error);
    g_autoptr(TreeEdits) edits = tree_edits_new();

    for (guint i = 0; modules && i < modules->len; i++) {
        const Module *module = modules->pdata[i];
        g_autoptr(git_tree_entry) link = find_link(tree, module->path);
        if (!link || module->is_left_out || g_hash_table_contains(edits, module->path))
            continue;

        g_autofree char *path = g_strconcat(level->path, module->path, NULL);
        g_autoptr(git_tree) inner =
            read_submodule(level, module, path, git_tree_entry_id(link), error);
        if (!inner) {
            g_autofree char *shown = shown_name(module->path);
            g_prefix_error(error, "submodule %s: ", shown);
            return NULL;
        }
        tree_edits_put(edits, module->path, git_tree_id(inner), GIT_FILEMODE_TREE);
    }
    return modules ? tree_edits_apply(source, tree, edits, error) : NULL;
}

Graft *grafter_graft(Grafter *grafter, const char *tree, GError **error)
{
    g_autoptr(Graft) graft = g_new0(Graft, 1);
    graft->submodules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, submodule_free);

    Level level = {
        grafter, graft, g_str_equal(tree, grafter->policy->trusted_tree), &grafter->top, "", 0,
    };
    grafter->has_read_trusted |= level.is_trusted;

    g_autoptr(git_tree) bare = source_find_tree(grafter->source, tree, error);
    g_autoptr(git_tree) whole = bare ? graft_level(&level, bare, error) : NULL;
    if (!whole)
        return NULL;

    graft->tree = id_to_text(git_tree_id(whole));
    return g_steal_pointer(&graft);
}

bool source_has_submodule_at(Source *source, const char *tree, const char *path)
{
    g_autoptr(git_tree) root = source_find_tree(source, tree, NULL);
    g_autoptr(git_tree_entry) link = root ? find_link(root, path) : NULL;
    return link != NULL;
}

/* Each record is '<' for the base or '>' for the head, the id, and the subject. */
void submodule_list_commits(const Submodule *base, const Submodule *head, json_t *entry)
{
    g_autofree char *range = g_strconcat(base->commit, "...", head->commit, NULL);
    const char *const *log = GIT_ARGUMENTS("log", "-z", "--left-right", "--no-show-signature",
                                           "--format=%m%H%s", range, "--");
    g_auto(GitRun) run = { 0 };
    if (!run_git(head->git_folder, log, &run, NULL) || run.status != 0)
        if (!run_git(base->git_folder, log, &run, NULL) || run.status != 0)
            return;

    json_t *commits = json_array();
    json_int_t more = 0;
    for (const char *record = run.output; *record; record += strlen(record) + 1) {
        if (json_array_size(commits) == MAX_LISTED_COMMITS) {
            more++;
            continue;
        }

        g_autofree char *subject = shown_name(record + 1 + GIT_OID_HEXSZ);
        json_array_append_new(commits, json_pack("{ss# ss ss}", "commit", record + 1, GIT_OID_HEXSZ,
                                                 "subject", subject, "side",
                                                 *record == '<' ? "base" : "head"));
    }
    json_object_update_new(entry, json_pack("{so sI}", "commits", commits, "more_commits", more));
}
