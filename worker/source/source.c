/* source.c - what a mirror and a local repository have in common. */
#include "core/text.h"
#include "core/transport.h"
#include "worker/source/repository.h"

#include <git2/sys/odb_backend.h>
#include <string.h>

#define ALL_BRANCHES "'+refs/heads/*:refs/remotes/origin/*'"

#ifdef __SANITIZE_ADDRESS__
/* libgit2 1.5 leaks a match each time that it searches a repository's settings in vain. */
const char *__lsan_default_suppressions(void);
__attribute__((weak)) const char *__lsan_default_suppressions(void)
{
    return "leak:libpcre2-8.so";
}
#endif

static void *set_up_libgit2(void *unused G_GNUC_UNUSED)
{
    git_libgit2_init();

    /* The check guards against hooks and filters, and libgit2 runs neither. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);

    /* zlib's checksum finds damage already, and hashing would double the cost of a checkout. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);

    if (transport_ca_file())
        git_libgit2_opts(GIT_OPT_SET_SSL_CERT_LOCATIONS, transport_ca_file(), SYSTEM_CA_FOLDER);

    const char *harmless[] = { "worktreeconfig", "partialclone", "preciousobjects" };
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, G_N_ELEMENTS(harmless));
    return NULL;
}

Source *source_new(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, set_up_libgit2, NULL);
    return g_new0(Source, 1);
}

void source_free(Source *source)
{
    git_odb_free(source->objects);
    git_repository_free(source->repository);
    g_free(source->identity);
    g_free(source->remote);
    g_free(source->scratch);
    g_free(source->default_branch);
    g_free(source->default_upstream);
    g_free(source);
}

const char *source_identity(const Source *source)
{
    return source->identity;
}

const char *libgit2_cause(void)
{
    const git_error *last = git_error_last();
    return last ? last->message : "unknown cause";
}

bool source_fail(Source *source, const char *doing, GError **error)
{
    int kind = git_error_last() ? git_error_last()->klass : GIT_ERROR_NONE;
    g_autofree char *cause = text_one_line(libgit2_cause());
    if (kind != GIT_ERROR_ODB && kind != GIT_ERROR_ZLIB && kind != GIT_ERROR_OBJECT)
        return fail(error, ERROR_FAILED, "%s: %s", doing, cause);

    if (!source->remote)
        return fail(error, ERROR_FAILED,
                    "%s: %s; if this is a partial clone, fetch the rest with "
                    "`git fetch --refetch --no-filter origin`",
                    doing, cause);

    mirror_mark_damaged(source);
    return fail(error, ERROR_FAILED, "%s: %s; the mirror is damaged and will be made again", doing,
                cause);
}

char *id_to_text(const git_oid *id)
{
    return g_strdup(git_oid_tostr_s(id));
}

bool id_starts_with(const git_oid *id, const char *digits)
{
    return g_ascii_strncasecmp(git_oid_tostr_s(id), digits, strlen(digits)) == 0;
}

bool is_abbreviated_id(const char *text)
{
    size_t length = strspn(text, "0123456789abcdefABCDEF");
    return !text[length] && length >= GIT_OID_MINPREFIXLEN && length <= GIT_OID_HEXSZ;
}

char *shown_name(const char *name)
{
    return text_caption(name, 200);
}

bool source_has_ref(Source *source, const char *name)
{
    git_oid id;
    return git_reference_name_to_id(&id, source->repository, name) == 0;
}

char *source_find_ref(Source *source, const char *prefix, const char *name)
{
    g_autofree char *ref = g_strconcat(prefix, name, NULL);
    return source_has_ref(source, ref) ? g_steal_pointer(&ref) : NULL;
}

const char *source_advise_fetch(Source *source)
{
    return git_repository_is_shallow(source->repository) == 1
               ? "`git fetch --unshallow origin " ALL_BRANCHES "`"
               : "`git fetch origin " ALL_BRANCHES "`";
}

git_tree *source_find_tree(Source *source, const char *id, GError **error)
{
    git_oid parsed;
    git_tree *tree = NULL;
    if (strlen(id) != GIT_OID_HEXSZ || git_oid_fromstr(&parsed, id) < 0 ||
        !git_odb_exists(source->objects, &parsed))
        return fail_null(error, ERROR_NOT_FOUND, "the repository has no tree %s", id);

    if (git_tree_lookup(&tree, source->repository, &parsed) < 0)
        source_fail(source, "reading a tree", error);
    return tree;
}

git_tree *source_tree_of(Source *source, const git_oid *commit_id, GError **error)
{
    g_autoptr(git_commit) commit = NULL;
    git_tree *tree = NULL;
    if (git_commit_lookup(&commit, source->repository, commit_id) < 0 ||
        git_commit_tree(&tree, commit) < 0)
        source_fail(source, "reading a commit", error);
    return tree;
}

void source_spare_objects(Source *source)
{
    git_odb_backend *backend;
    for (size_t i = 0; i < git_odb_num_backends(source->objects); i++)
        if (git_odb_get_backend(&backend, source->objects, i) == 0)
            backend->freshen = NULL;
}

bool source_borrow_objects(Source *source, const char *git_folder, GError **error)
{
    g_autofree char *objects = g_build_filename(git_folder, "objects", NULL);
    if (git_odb_add_disk_alternate(source->objects, objects) < 0)
        return source_fail(source, "opening the repository's objects", error);

    source_spare_objects(source);
    return true;
}

const char *const usual_branches[] = { "main", "master", "trunk", "develop", NULL };

char *source_find_usual_branch(Source *source, const char *prefix)
{
    char *found = NULL;
    for (size_t i = 0; usual_branches[i] && !found; i++)
        found = source_find_ref(source, prefix, usual_branches[i]);
    return found;
}

char *source_find_only_branch(Source *source)
{
    g_auto(git_strarray) refs = { 0 };
    git_reference_list(&refs, source->repository);

    const char *found = NULL;
    for (size_t i = 0; i < refs.count; i++) {
        if (!g_str_has_prefix(refs.strings[i], "refs/heads/"))
            continue;
        if (found)
            return NULL;
        found = refs.strings[i];
    }
    return g_strdup(found);
}
