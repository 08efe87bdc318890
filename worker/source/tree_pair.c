#include "worker/source/tree_pair.h"

bool tree_pair_open(TreePair *pair, Source *source, const char *old, const char *new,
                    GError **error)
{
    return (!old || (pair->old = source_find_tree(source, old, error))) &&
           (pair->new = source_find_tree(source, new, error));
}

static size_t size_of(const git_tree *tree)
{
    return tree ? git_tree_entrycount(tree) : 0;
}

static const git_tree_entry *twin_in(const git_tree *tree, const git_tree_entry *entry)
{
    return tree ? git_tree_entry_byname(tree, git_tree_entry_name(entry)) : NULL;
}

static bool is_same(const git_tree_entry *one, const git_tree_entry *other)
{
    return one && git_oid_equal(git_tree_entry_id(one), git_tree_entry_id(other)) &&
           git_tree_entry_filemode(one) == git_tree_entry_filemode(other);
}

/* First the new folder's entries, then those that it lacks. */
bool tree_pair_next(TreePair *pair)
{
    size_t new_size = size_of(pair->new);

    while (pair->visited < new_size + size_of(pair->old)) {
        size_t index = pair->visited++;
        if (index < new_size) {
            pair->after = git_tree_entry_byindex(pair->new, index);
            pair->before = twin_in(pair->old, pair->after);
        } else {
            pair->before = git_tree_entry_byindex(pair->old, index - new_size);
            pair->after = twin_in(pair->new, pair->before);
        }

        if (index < new_size ? !is_same(pair->before, pair->after) : !pair->after) {
            pair->name = git_tree_entry_name(pair->after ? pair->after : pair->before);
            return true;
        }
    }
    return false;
}

static bool open_subtree(git_tree **tree, Source *source, const git_tree_entry *entry,
                         GError **error)
{
    return !entry || git_tree_entry_type(entry) != GIT_OBJECT_TREE ||
           git_tree_lookup(tree, source->repository, git_tree_entry_id(entry)) == 0 ||
           source_fail(source, "reading a tree", error);
}

bool tree_pair_enter(TreePair *inner, Source *source, const TreePair *pair, GError **error)
{
    return open_subtree(&inner->old, source, pair->before, error) &&
           open_subtree(&inner->new, source, pair->after, error);
}

bool entry_is_folder(const git_tree_entry *entry)
{
    return entry && git_tree_entry_type(entry) != GIT_OBJECT_BLOB;
}

void tree_pair_clear(TreePair *pair)
{
    git_tree_free(pair->old);
    git_tree_free(pair->new);
}
