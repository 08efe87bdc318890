/* resolve.c - choose a revision's base and head. docs/reference/patches.md gives the rules.
 *
 * A base that holds the change would make any change look like none. Where nothing shows what came
 * before the change, the revision is refused.
 */
#include "core/text.h"
#include "worker/source/apply.h"
#include "worker/source/history.h"

#define MAX_TITLE_LENGTH 300

/* A commit to find the base of. A work tree is its HEAD, perhaps with edits. */
typedef struct {
    git_oid commit;
    const char *name;
    bool has_edits;
    const git_oid *merging; /* During a merge that is not yet committed. */
} Head;

void sides_free(Sides *sides)
{
    g_free(sides->base_commit);
    g_free(sides->base_tree);
    g_free(sides->head_commit);
    g_free(sides->head_tree);
    g_free(sides->trusted_tree);
    g_free(sides->title);
    g_free(sides);
}

static char *tree_id_of(Source *source, const git_oid *commit, GError **error)
{
    g_autoptr(git_tree) tree = source_tree_of(source, commit, error);
    return tree ? id_to_text(git_tree_id(tree)) : NULL;
}

static bool read_ref(Source *source, const char *ref, git_oid *id)
{
    return ref && git_reference_name_to_id(id, source->repository, ref) == 0;
}

static bool find_default_tip(Source *source, git_oid *tip, GError **error)
{
    return read_ref(source, source->default_branch, tip) ||
           fail(error, ERROR_NOT_FOUND,
                "the repository has no default branch such as main; name a base, or run %s",
                source_advise_fetch(source));
}

static bool is_on_default_branch(Source *source)
{
    g_autoptr(git_reference) head = NULL;
    return git_repository_head(&head, source->repository) == 0 &&
           g_str_equal(git_reference_name(head), source->default_branch);
}

/* A clone has the default branch twice, and either may be ahead. The one that shares more with the
 * head is the target, except that what is unpushed on the default branch itself is the change. */
static bool find_default_target(Source *source, const Head *head, git_oid *target, GError **error)
{
    git_oid upstream, shared;
    if (!find_default_tip(source, target, error))
        return false;
    if (!read_ref(source, source->default_upstream, &upstream) || git_oid_equal(target, &upstream))
        return true;

    bool prefers_upstream = true;
    if (history_merge_base(source, target, &head->commit, head->merging, &shared, NULL)) {
        bool is_own_change =
            head->has_edits ? is_on_default_branch(source) : git_oid_equal(&shared, &head->commit);
        if (!is_own_change &&
            !history_contains(source, &upstream, &shared, &prefers_upstream, error))
            return false;
    }
    if (prefers_upstream)
        *target = upstream;
    return true;
}

/* Weighing a commit against itself is a fair test of tare, and is what a work tree with no edits
 * comes to. A named head may be meant as a change, so it must be asked for in so many words. */
static bool asks_for_itself(Source *source, const RevisionSpec *spec)
{
    return !spec->head || (spec->base && (g_str_equal(spec->base, spec->head) ||
                                          !source_is_branch(source, spec->base)));
}

/* A fast-forward leaves no trace of where the target was. */
static bool find_former_base(Source *source, const RevisionSpec *spec, const Head *head,
                             git_oid *base)
{
    git_oid former;
    return spec->former_base && git_oid_fromstr(&former, spec->former_base) == 0 &&
           git_odb_exists(source->objects, &former) &&
           history_merge_base(source, &former, &head->commit, NULL, base, NULL) &&
           !git_oid_equal(base, &head->commit);
}

static bool find_base_of_merged(Source *source, const RevisionSpec *spec, const git_oid *target,
                                const Head *head, git_oid *base, GError **error)
{
    git_oid before;
    if (!history_before_merge(source, target, &head->commit, &before, error))
        return false;
    if (!git_oid_equal(&before, &head->commit))
        return history_merge_base(source, &before, &head->commit, NULL, base, error);
    if (find_former_base(source, spec, head, base))
        return true;

    g_autofree char *name = shown_name(head->name);
    return fail(error, ERROR_INVALID,
                "nothing to weigh: the target already contains %s, and no merge shows where its "
                "change began; name the commit before the change as the base, such as %.12s~1",
                name, git_oid_tostr_s(&head->commit));
}

static bool find_merge_base(Source *source, const RevisionSpec *spec, const Head *head,
                            git_oid *base, GError **error)
{
    git_oid target;
    if (spec->base ? !source_find_commit(source, spec->base, "base", &target, error)
                   : !find_default_target(source, head, &target, error))
        return false;
    if (!history_merge_base(source, &target, &head->commit, head->merging, base, error))
        return false;

    if (head->has_edits || !git_oid_equal(base, &head->commit))
        return true;
    if (git_oid_equal(&target, &head->commit) && asks_for_itself(source, spec))
        return true;
    return find_base_of_merged(source, spec, &target, head, base, error);
}

static char *subject_of(Source *source, const git_oid *id)
{
    g_autoptr(git_commit) commit = NULL;
    if (git_commit_lookup(&commit, source->repository, id) < 0)
        return NULL;

    const char *summary = git_commit_summary(commit);
    g_autofree char *title = text_caption(summary, MAX_TITLE_LENGTH);
    return title && *title ? g_steal_pointer(&title) : NULL;
}

static bool resolve_ref(Source *source, const RevisionSpec *spec, Sides *sides, git_oid *base,
                        GError **error)
{
    Head head = { .name = spec->head };
    if (!source_find_commit(source, spec->head, "head", &head.commit, error))
        return false;

    sides->head_commit = id_to_text(&head.commit);
    sides->head_tree = tree_id_of(source, &head.commit, error);
    sides->title = subject_of(source, &head.commit);
    return sides->head_tree && find_merge_base(source, spec, &head, base, error);
}

static bool resolve_work_tree(Source *source, const RevisionSpec *spec, Sides *sides, git_oid *base,
                              GError **error)
{
    Head head = { .name = "HEAD (the work tree has no edits)" };
    if (git_repository_is_bare(source->repository))
        return fail(error, ERROR_INVALID, "there is no work tree here; name a head or a patch");
    if (!read_ref(source, "HEAD", &head.commit))
        return fail(error, ERROR_INVALID, "this branch has no commit yet to serve as the base");

    g_autoptr(git_tree) committed = source_tree_of(source, &head.commit, error);
    g_autoptr(git_tree) edited = committed ? source_read_work_tree(source, committed, error) : NULL;
    if (!edited)
        return false;

    git_oid merging;
    head.has_edits = !git_oid_equal(git_tree_id(edited), git_tree_id(committed));
    head.merging = read_ref(source, "MERGE_HEAD", &merging) ? &merging : NULL;
    sides->head_tree = id_to_text(git_tree_id(edited));
    sides->title = head.has_edits ? NULL : subject_of(source, &head.commit);
    return find_merge_base(source, spec, &head, base, error);
}

static bool find_patch_base(Source *source, const RevisionSpec *spec, const Patch *patch,
                            git_oid *base, GError **error)
{
    if (spec->base)
        return source_find_commit(source, spec->base, "base", base, error);
    if (patch->has_prerequisites)
        return fail(error, ERROR_INVALID,
                    "the patch needs other patches first (prerequisite-patch-id); send the whole "
                    "series, or name a base that has them");
    if (patch->base_commit)
        return source_find_commit(source, patch->base_commit, "the patch's base-commit", base,
                                  error);
    return find_default_tip(source, base, error);
}

static bool resolve_patch(Source *source, const RevisionSpec *spec, Sides *sides, git_oid *base,
                          GError **error)
{
    if (spec->head)
        return fail(error, ERROR_INVALID, "name a head or a patch, not both");

    g_autoptr(Patch) patch = patch_parse(spec->patch, error);
    if (!patch || !find_patch_base(source, spec, patch, base, error))
        return false;

    g_autoptr(git_tree) before = source_tree_of(source, base, error);
    g_autoptr(git_tree) after = before ? source_apply(source, before, patch, error) : NULL;
    if (!after) {
        g_prefix_error(error, "applying the patch to %.12s: ", git_oid_tostr_s(base));
        return false;
    }
    sides->head_tree = id_to_text(git_tree_id(after));
    sides->title = g_strdup(patch->title);
    return true;
}

static GStrv list_trusted_refs(const Source *source, const RevisionSpec *spec)
{
    g_autoptr(GStrvBuilder) refs = g_strv_builder_new();
    g_strv_builder_add_many(refs, source->default_branch, source->default_upstream, NULL);

    for (const char *const *branch = spec->trusted_branches; branch && *branch; branch++) {
        const char *prefix = g_str_has_prefix(*branch, "refs/heads/") ? "" : "refs/heads/";
        g_autofree char *ref = g_strconcat(prefix, *branch, NULL);
        g_strv_builder_add(refs, ref);
    }
    return g_strv_builder_end(refs);
}

static bool settle_trust(Source *source, const RevisionSpec *spec, const git_oid *base,
                         Sides *sides, GError **error)
{
    /* With no default branch to go by, users are taken at their word in their own repository. */
    sides->base_is_trusted = !source->default_branch;

    git_oid tip;
    g_auto(GStrv) refs = list_trusted_refs(source, spec);
    for (char **ref = refs; *ref && !sides->base_is_trusted; ref++)
        if (read_ref(source, *ref, &tip) &&
            !history_contains(source, &tip, base, &sides->base_is_trusted, error))
            return false;

    if (!sides->base_is_trusted && !find_default_tip(source, &tip, error))
        return false;
    sides->trusted_tree = tree_id_of(source, sides->base_is_trusted ? base : &tip, error);
    return sides->trusted_tree != NULL;
}

Sides *source_resolve(Source *source, const RevisionSpec *spec, GError **error)
{
    g_autoptr(Sides) sides = g_new0(Sides, 1);
    git_oid base;
    bool is_found = spec->patch  ? resolve_patch(source, spec, sides, &base, error)
                    : spec->head ? resolve_ref(source, spec, sides, &base, error)
                                 : resolve_work_tree(source, spec, sides, &base, error);
    if (!is_found)
        return NULL;

    sides->base_commit = id_to_text(&base);
    sides->base_tree = tree_id_of(source, &base, error);
    if (!sides->base_tree || !settle_trust(source, spec, &base, sides, error))
        return NULL;
    return g_steal_pointer(&sides);
}
