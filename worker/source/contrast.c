/* contrast.c - how the checkouts of two trees would differ. */
#include "worker/source/tree_pair.h"

static bool have_same_size(Source *source, const TreePair *pair)
{
    size_t old, new;
    git_object_t type;
    return git_odb_read_header(&old, &type, source->objects, git_tree_entry_id(pair->before)) ==
               0 &&
           git_odb_read_header(&new, &type, source->objects, git_tree_entry_id(pair->after)) == 0 &&
           old == new;
}

static Contrast contrast_of_files(Source *source, const TreePair *pair)
{
    if (!pair->before || !pair->after)
        return CONTRAST_KIND;

    git_filemode_t old = git_tree_entry_filemode(pair->before);
    git_filemode_t new = git_tree_entry_filemode(pair->after);
    if ((old ^ new) & S_IFMT)
        return CONTRAST_KIND;
    if (old != new || new == GIT_FILEMODE_LINK)
        return CONTRAST_ACCESS;
    return have_same_size(source, pair) ? CONTRAST_CONTENT : CONTRAST_STATUS;
}

static bool compare(Source *source, TreePair *pair, const char *folder, Contrasts *contrasts,
                    GError **error)
{
    while (tree_pair_next(pair)) {
        g_autofree char *path = g_strconcat(folder, "/", pair->name, NULL);
        g_auto(TreePair) inner = { 0 };

        if (!entry_is_folder(pair->before) || !entry_is_folder(pair->after))
            contrasts_add(contrasts, path, contrast_of_files(source, pair));
        else if (!tree_pair_enter(&inner, source, pair, error) ||
                 !compare(source, &inner, path, contrasts, error))
            return false;
    }
    return true;
}

Contrasts *source_contrast(Source *source, const char *base_tree, const char *head_tree,
                           const char *folder, GError **error)
{
    g_autoptr(Contrasts) contrasts = contrasts_new();
    g_auto(TreePair) roots = { 0 };
    if (!tree_pair_open(&roots, source, base_tree, head_tree, error) ||
        !compare(source, &roots, folder, contrasts, error))
        return NULL;
    return g_steal_pointer(&contrasts);
}
