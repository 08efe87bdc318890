#include "worker/source/lineage.h"

#include "core/text.h"
#include "worker/source/git.h"
#include "worker/source/history.h"

#include <string.h>

#define MAX_CAPTION_LENGTH 200
#define MAX_STRAYS_CHECKED 100
#define MAX_DEPTH 100000

static const char *short_name(const char *ref)
{
    if (g_str_has_prefix(ref, "refs/heads/"))
        return ref + strlen("refs/heads/");

    const char *slash =
        g_str_has_prefix(ref, "refs/remotes/") ? strchr(ref + strlen("refs/remotes/"), '/') : NULL;
    return slash ? slash + 1 : ref;
}

const char *source_default_branch(const Source *source)
{
    return source->default_branch ? short_name(source->default_branch) : NULL;
}

static json_t *caption(const char *text)
{
    g_autofree char *shown = text_caption(text ? text : "", MAX_CAPTION_LENGTH);
    return json_text(*shown ? shown : NULL);
}

/* The key that Phabricator's or Gerrit's trailer gives. The former has a space in its name, so git
 * does not take it for one. */
static json_t *review_of(const git_commit *commit)
{
    static const char *const trailers[] = { "\nDifferential Revision:", "\nReviewed-on:",
                                            "\nChange-Id:" };

    for (size_t i = 0; i < G_N_ELEMENTS(trailers); i++) {
        const char *found = g_strrstr(git_commit_message(commit), trailers[i]);
        if (!found)
            continue;

        found += strlen(trailers[i]);
        g_autofree char *value = g_strndup(found, strcspn(found, "\n"));
        g_autofree char *key = g_path_get_basename(g_strstrip(value));
        return caption(key);
    }
    return json_null();
}

static json_t *describe(git_commit *commit)
{
    g_autofree char *hash = id_to_text(git_commit_id(commit));
    g_autofree char *tree = id_to_text(git_commit_tree_id(commit));
    g_autofree char *parent =
        git_commit_parentcount(commit) ? id_to_text(git_commit_parent_id(commit, 0)) : NULL;

    return json_pack("{s:s, s:s, s:s?, s:o, s:o, s:I, s:o}", "commit", hash, "tree", tree, "parent",
                     parent, "title", caption(git_commit_summary(commit)), "author",
                     caption(git_commit_author(commit)->name), "time",
                     (json_int_t)git_commit_time(commit), "review", review_of(commit));
}

/* Fills in the branch's `commits` and `after`. A shallow repository's history simply ends. */
static void walk(Source *source, git_oid id, const json_t *landmarks, json_t *branch)
{
    g_autoptr(json_t) newest_first = json_array();

    while (json_array_size(newest_first) < MAX_FOLLOWED_COMMITS) {
        g_autoptr(git_commit) commit = NULL;
        if (json_list_has(landmarks, git_oid_tostr_s(&id))) {
            json_object_set_new(branch, "after", json_string(git_oid_tostr_s(&id)));
            break;
        }
        if (git_commit_lookup(&commit, source->repository, &id) < 0)
            break;

        json_array_append_new(newest_first, describe(commit));
        if (git_commit_parentcount(commit) == 0)
            break;
        id = *git_commit_parent_id(commit, 0);
    }

    for (size_t i = json_array_size(newest_first); i-- > 0;)
        json_array_append(json_object_get(branch, "commits"), json_array_get(newest_first, i));
}

static json_t *find_strays(Source *source, const git_oid *tip, const json_t *unconfirmed)
{
    json_t *strays = json_array();

    for (size_t i = 0; i < MIN(json_array_size(unconfirmed), MAX_STRAYS_CHECKED); i++) {
        json_t *hash = json_array_get(unconfirmed, i);
        git_oid id;
        if (json_string_length(hash) == GIT_OID_HEXSZ &&
            git_oid_fromstr(&id, json_string_value(hash)) == 0 && !git_oid_equal(&id, tip) &&
            git_graph_descendant_of(source->repository, tip, &id) == 0)
            json_array_append(strays, hash);
    }
    return strays;
}

json_t *source_follow_branch(Source *source, const char *name, const json_t *landmarks,
                             const json_t *unconfirmed, GError **error)
{
    g_autofree char *ref = source_find_ref(source, "refs/heads/", short_name(name));
    git_oid id;
    if (!ref || git_reference_name_to_id(&id, source->repository, ref) < 0)
        return fail_null(error, ERROR_NOT_FOUND, "the repository has no branch '%s'", name);

    g_autoptr(git_commit) tip = NULL;
    if (git_commit_lookup(&tip, source->repository, &id) < 0) {
        source_fail(source, "reading a branch", error);
        return NULL;
    }

    json_t *branch = json_pack("{s:o, s:s, s:n, s:[], s:o}", "name", json_text(short_name(name)),
                               "tree", git_oid_tostr_s(git_commit_tree_id(tip)), "after", "commits",
                               "strays", find_strays(source, &id, unconfirmed));
    walk(source, id, landmarks, branch);
    return branch;
}

static json_t *depth_of(Source *source, const char *hash)
{
    g_auto(GitRun) run = { 0 };
    if (git_repository_is_shallow(source->repository) ||
        !run_git(source->identity,
                 GIT_ARGUMENTS("rev-list", "--first-parent", "--count",
                               ("--max-count=" G_STRINGIFY(MAX_DEPTH)), hash),
                 &run, NULL))
        return json_null();

    gint64 depth = g_ascii_strtoll(run.output, NULL, 10);
    return depth > 0 && depth < MAX_DEPTH ? json_integer(depth) : json_null();
}

static json_t *branch_of(Source *source, const git_oid *commit)
{
    g_autoptr(git_reference) head = NULL;
    bool is_on_branch =
        git_repository_head(&head, source->repository) == 0 && git_reference_is_branch(head);
    const char *refs[] = { source->default_branch, source->default_upstream,
                           is_on_branch ? git_reference_name(head) : NULL };

    for (size_t i = 0; i < G_N_ELEMENTS(refs); i++) {
        git_oid tip;
        bool contains = false;
        if (refs[i] && git_reference_name_to_id(&tip, source->repository, refs[i]) == 0 &&
            history_contains(source, &tip, commit, &contains, NULL) && contains)
            return json_text(short_name(refs[i]));
    }
    return json_null();
}

json_t *source_describe_commit(Source *source, const char *name, GError **error)
{
    git_oid id;
    g_autoptr(git_commit) commit = NULL;
    if (!source_find_commit(source, name, "commit", &id, error))
        return NULL;
    if (git_commit_lookup(&commit, source->repository, &id) < 0) {
        source_fail(source, "reading a commit", error);
        return NULL;
    }

    json_t *facts = describe(commit);
    json_object_set_new(facts, "depth", depth_of(source, json_get_text(facts, "commit")));
    json_object_set_new(facts, "branch", branch_of(source, &id));
    return facts;
}

char *source_find_review_base(Source *source, const char *target, const char *head)
{
    git_oid checkout, target_id, head_id, base;
    g_autoptr(git_commit) merge = NULL;

    if (git_reference_name_to_id(&checkout, source->repository, "HEAD") == 0 &&
        git_commit_lookup(&merge, source->repository, &checkout) == 0 &&
        git_commit_parentcount(merge) == 2 &&
        git_oid_streq(git_commit_parent_id(merge, 1), head) == 0)
        return id_to_text(git_commit_parent_id(merge, 0));

    bool is_found = target && source_find_commit(source, target, "base", &target_id, NULL) &&
                    source_find_commit(source, head, "head", &head_id, NULL) &&
                    history_merge_base(source, &target_id, &head_id, NULL, &base, NULL);
    return is_found ? id_to_text(&base) : NULL;
}
