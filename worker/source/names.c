/* names.c - from what someone typed to a commit.
 *
 * In their own repository, users may type whatever git understands. For a mirror, a name is only a
 * branch, a tag, a ref or an id, with any ~ or ^ after it, and is never passed on as a refspec.
 */
#include "worker/source/repository.h"

#include <string.h>

#define MAX_NAME_LENGTH 1000

static char *find_branch(Source *source, const char *name)
{
    if (g_str_has_prefix(name, "refs/heads/"))
        return source_find_ref(source, "", name);

    char *branch = source_find_ref(source, "refs/heads/", name);
    if (!branch && g_str_has_prefix(name, "origin/"))
        return source_find_ref(source, "refs/heads/", name + strlen("origin/"));
    return branch;
}

bool source_is_branch(Source *source, const char *name)
{
    g_autofree char *branch = find_branch(source, name);
    g_autofree char *remote = source_find_ref(source, "refs/remotes/", name);
    return branch || remote;
}

bool is_valid_ref(const char *name)
{
    int is_valid = false;
    git_reference_name_is_valid(&is_valid, name);
    return is_valid;
}

static bool has_object(Source *source, const char *digits)
{
    git_oid start, whole;
    git_oid_fromstrp(&start, digits);
    return git_odb_exists_prefix(&whole, source->objects, &start, strlen(digits)) != GIT_ENOTFOUND;
}

static bool fetch_other_ref(Source *source, const char *name, char **ref, GError **error)
{
    g_autofree char *full = g_strconcat(g_str_has_prefix(name, "refs/") ? "" : "refs/", name, NULL);
    if (!strchr(name, '/') || !is_valid_ref(full))
        return true;

    if (!mirror_fetch_ref(source, full, error))
        return false;
    *ref = source_find_ref(source, "", full);
    return true;
}

/* Sets `exact` to a full ref or an id, or leaves it NULL if the remote has no such thing. */
static bool find_in_mirror(Source *source, const char *name, char **exact, GError **error)
{
    if (g_str_equal(name, "HEAD")) {
        *exact = g_strdup(source->default_branch);
        return true;
    }

    /* A whole id means that commit, whatever somebody has named a branch. */
    if (!is_abbreviated_id(name) || strlen(name) < GIT_OID_HEXSZ) {
        g_autofree char *branch = find_branch(source, name);
        g_autofree char *tag = source_find_ref(source, "refs/tags/", name);
        if (branch && tag)
            return fail(error, ERROR_INVALID, "it is both a branch and a tag; use its full name");
        *exact = g_strdup(branch ? branch : tag);
    }
    if (*exact)
        return true;
    if (!is_abbreviated_id(name))
        return fetch_other_ref(source, name, exact, error);

    *exact = g_strdup(name);
    return has_object(source, name) || mirror_fetch_commit(source, name, error);
}

static bool spell_for_mirror(Source *source, const char *name, char **spelled, GError **error)
{
    const char *steps = name + strcspn(name, "~^");
    if (steps[strspn(steps, "~^0123456789")])
        return true;

    g_autofree char *start = g_strndup(name, steps - name);
    g_autofree char *exact = NULL;
    if (!find_in_mirror(source, start, &exact, error))
        return false;

    *spelled = exact ? g_strconcat(exact, steps, NULL) : NULL;
    return true;
}

/* A clone made for CI often has origin's branches and none of its own. */
static char *spell_for_local(Source *source, const char *name)
{
    g_autoptr(git_object) object = NULL;
    char *remote = git_revparse_single(&object, source->repository, name) == GIT_ENOTFOUND
                       ? source_find_ref(source, "refs/remotes/origin/", name)
                       : NULL;
    return remote ? remote : g_strdup(name);
}

static bool fail_unknown(Source *source, GError **error)
{
    bool is_clone = !source->remote && source_is_incomplete_clone(source);
    return fail(error, ERROR_NOT_FOUND, "the repository has no such commit, branch, tag or ref%s%s",
                is_clone ? "; this clone has only a part of it, so run " : "",
                is_clone ? source_advise_fetch(source) : "");
}

static bool find_commit(Source *source, const char *name, git_oid *id, GError **error)
{
    g_autofree char *spelled = NULL;
    if (!*name || strlen(name) > MAX_NAME_LENGTH)
        return fail_unknown(source, error);
    if (!source->remote)
        spelled = spell_for_local(source, name);
    else if (!spell_for_mirror(source, name, &spelled, error))
        return false;

    g_autoptr(git_object) object = NULL;
    int status =
        spelled ? git_revparse_single(&object, source->repository, spelled) : GIT_ENOTFOUND;
    if (status == GIT_EAMBIGUOUS)
        return fail(error, ERROR_INVALID, "several ids begin so; give more digits");
    if (status < 0)
        return fail_unknown(source, error);

    g_autoptr(git_object) commit = NULL;
    if (git_object_peel(&commit, object, GIT_OBJECT_COMMIT) < 0)
        return fail(error, ERROR_INVALID, "it is not a commit");
    *id = *git_object_id(commit);
    return true;
}

bool source_find_commit(Source *source, const char *name, const char *role, git_oid *id,
                        GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(name));
    if (find_commit(source, trimmed, id, error))
        return true;

    g_autofree char *shown = shown_name(name);
    g_prefix_error(error, "%s '%s': ", role, shown);
    return false;
}
