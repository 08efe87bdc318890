/* stack.c - a base that nobody has pushed, made from the patches of the reviews below it. */
#include "worker/source/repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)

/* With a fixed author and time, so that the same stack gives the same commit. */
static char *commit_sides(Source *source, const Sides *sides, GError **error)
{
    git_oid tree_id, parent_id, *id = &source->made_commit;
    git_oid_fromstr(&tree_id, sides->head_tree);
    git_oid_fromstr(&parent_id, sides->base_commit);

    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_commit) parent = NULL;
    g_autoptr(git_signature) author = NULL;
    if (git_tree_lookup(&tree, source->repository, &tree_id) == 0 &&
        git_commit_lookup(&parent, source->repository, &parent_id) == 0 &&
        git_signature_new(&author, "tare", "tare@localhost", git_commit_time(parent) + 1, 0) == 0 &&
        git_commit_create_v(id, source->repository, NULL, author, author, NULL, "A review below\n",
                            tree, 1, parent) == 0)
        return id_to_text(id);

    source_fail(source, "committing a patch", error);
    return NULL;
}

static char *commit_patch(Source *source, const char *base, const json_t *text, GError **error)
{
    g_autoptr(GBytes) patch = g_bytes_new(json_string_value(text), json_string_length(text));
    g_autoptr(Sides) sides =
        source_resolve(source, &(RevisionSpec){ .base = base, .patch = patch }, error);
    return sides ? commit_sides(source, sides, error) : NULL;
}

char *source_find_stacked_base(Source *source, const RevisionSpec *spec, const json_t *stack,
                               GError **error)
{
    if (spec->base && source_find_commit(source, spec->base, "base", &(git_oid){ 0 }, NULL))
        return g_strdup(spec->base);

    g_autofree char *base = g_strdup(json_get_text(stack, "base"));
    size_t index;
    json_t *text;
    json_array_foreach(json_object_get(stack, "patches"), index, text) {
        g_autofree char *below = g_steal_pointer(&base);
        if (!(base = commit_patch(source, below, text, error))) {
            g_prefix_error(error, "review %zu of the stack below: ", index + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&base);
}
