/* locate.c - find the files that a diff's names mean, and refuse a diff that cannot be theirs. */
#include "worker/source/apply.h"
#include "worker/source/extent.h"
#include "worker/source/tree_edit.h"

#include <limits.h>
#include <string.h>

#define MAX_GIB 1

/* How many folders stand before the path in a name, as patch's -p counts them. */
typedef enum {
    STRIP_NONE,
    STRIP_ONE,
    STRIP_UNKNOWN,
} Strip;

static void change_clear(void *data)
{
    Change *change = data;
    g_free(change->old_path);
    g_free(change->new_path);
    git_tree_entry_free(change->entry);
    git_blob_free(change->content);
}

static bool refuse(const char *path, const char *cause, GError **error)
{
    g_autofree char *shown = shown_name(path);
    return fail(error, ERROR_INVALID, "%s%s", shown, cause);
}

/* Drops "./" and doubled slashes too. */
static char *path_in(const char *name, Strip strip)
{
    const char *slash = strchr(name, '/');
    if (strip == STRIP_ONE && slash && slash != name)
        name = slash + strspn(slash, "/");

    GString *path = g_string_new(*name == '/' ? "/" : "");
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (**part && !g_str_equal(*part, "."))
            g_string_append_printf(path, "%s%s", *part, part[1] ? "/" : "");
    return g_string_free(path, FALSE);
}

static git_tree_entry *find_entry(git_tree *tree, const char *path)
{
    git_tree_entry *entry = NULL;
    git_tree_entry_bypath(&entry, tree, path);
    if (entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        g_clear_pointer(&entry, git_tree_entry_free);
    return entry;
}

static bool names_a_file(git_tree *tree, const char *name, Strip strip)
{
    g_autofree char *path = path_in(name, strip);
    g_autoptr(git_tree_entry) entry = find_entry(tree, path);
    return entry != NULL;
}

static bool is_found(git_tree *tree, const PatchFile *file, Strip strip)
{
    return names_a_file(tree, file->new_name, strip) || names_a_file(tree, file->old_name, strip);
}

static bool begins_in_tree(git_tree *tree, const char *name)
{
    g_autofree char *first = g_strndup(name, strcspn(name, "/"));
    const git_tree_entry *entry = git_tree_entry_byname(tree, first);
    return !strchr(name, '/') || (entry && git_tree_entry_type(entry) == GIT_OBJECT_TREE);
}

static bool has_prefix_a_or_b(const PatchFile *file)
{
    if (file->action == PATCH_CREATE)
        return g_str_has_prefix(file->new_name, "b/");
    if (file->action == PATCH_DELETE)
        return g_str_has_prefix(file->old_name, "a/");
    return g_str_has_prefix(file->old_name, "a/") && g_str_has_prefix(file->new_name, "b/");
}

/* As in "old/src/new.c" and "new/src/new.c", where the tree has neither old nor new. */
static bool compares_foreign_folders(git_tree *tree, const PatchFile *file)
{
    return strncmp(file->old_name, file->new_name, strcspn(file->new_name, "/") + 1) != 0 &&
           !begins_in_tree(tree, file->old_name) && !begins_in_tree(tree, file->new_name);
}

/* What this file's names show by themselves. */
static Strip find_strip(git_tree *tree, const PatchFile *file)
{
    if (patch_action_moves(file->action) && !file->names_are_paths) {
        bool is_path = names_a_file(tree, file->old_name, STRIP_NONE);
        return is_path ? STRIP_NONE : STRIP_ONE;
    }
    if (file->names_are_paths || !strchr(file->new_name, '/') ||
        g_str_has_prefix(file->new_name, "./"))
        return STRIP_NONE;
    if (has_prefix_a_or_b(file))
        return STRIP_ONE;
    if (begins_in_tree(tree, file->old_name) && begins_in_tree(tree, file->new_name))
        return STRIP_NONE;

    bool is_whole = is_found(tree, file, STRIP_NONE), is_stripped = is_found(tree, file, STRIP_ONE);
    if (is_whole != is_stripped)
        return is_whole ? STRIP_NONE : STRIP_ONE;
    return !is_whole && compares_foreign_folders(tree, file) ? STRIP_ONE : STRIP_UNKNOWN;
}

static Strip find_common_strip(git_tree *tree, PatchFile *const *files, guint count)
{
    for (guint i = 0; i < count; i++) {
        if (files[i]->names_are_paths || patch_action_moves(files[i]->action))
            continue;

        Strip strip = find_strip(tree, files[i]);
        if (strip != STRIP_UNKNOWN)
            return strip;
    }
    return STRIP_UNKNOWN;
}

static bool settle_strip(git_tree *tree, const PatchFile *file, Strip *strip, GError **error)
{
    Strip own = find_strip(tree, file);
    if (own != STRIP_UNKNOWN)
        *strip = own;
    if (*strip != STRIP_UNKNOWN)
        return true;

    if (is_found(tree, file, STRIP_NONE))
        return refuse(file->new_name,
                      " names one file with its first folder and another without; use git diff",
                      error);

    /* One is the custom, where nothing shows otherwise. */
    bool has_one_name = g_str_equal(file->old_name, file->new_name) && file->action == PATCH_EDIT;
    *strip = has_one_name ? STRIP_NONE : STRIP_ONE;
    return true;
}

/* Plain diff compares two files of any names, such as sum.c.orig and sum.c. One is the tree's. */
static bool choose_one_path(git_tree *tree, Change *change, GError **error)
{
    char **old = &change->old_path, **new = &change->new_path;
    bool has_old = names_a_file(tree, *old, STRIP_NONE);
    bool has_new = names_a_file(tree, *new, STRIP_NONE);
    if (has_old && has_new && !g_str_has_prefix(*old, *new) && !g_str_has_prefix(*new, *old))
        return refuse(*new, " is compared with another file of the base; use git diff", error);

    bool keeps_old =
        change->action != PATCH_CREATE && has_old && (!has_new || strlen(*old) < strlen(*new));
    char **dropped = keeps_old ? new : old;
    g_free(*dropped);
    *dropped = g_strdup(keeps_old ? *old : *new);
    return true;
}

static bool check_path(const char *path, GError **error)
{
    if (!*path || strlen(path) >= PATH_MAX)
        return refuse(path, ": the path is empty or too long", error);

    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    if (g_strv_length(names) > MAX_TREE_DEPTH + 1)
        return refuse(path, ": the path nests more than " G_STRINGIFY(MAX_TREE_DEPTH) " folders",
                      error);

    for (char **name = names; *name; name++) {
        if (g_ascii_strcasecmp(*name, ".git") == 0)
            return refuse(path, ": the path is inside .git", error);
        if (!tree_allows_name(*name))
            return refuse(path, ": the path leaves the tree", error);
    }
    return true;
}

bool change_may_create(const Change *change)
{
    const PatchFile *file = change->file;
    if (change->action != PATCH_EDIT || file->old_id || file->hunks->len != 1)
        return false;

    const PatchHunk *hunk = file->hunks->pdata[0];
    return hunk->old_start == 0 && hunk->old_count == 0;
}

static bool find_content(Source *source, git_tree *tree, Change *change, GError **error)
{
    if (change->action == PATCH_CREATE)
        return true;

    change->entry = find_entry(tree, change->old_path);
    if (!change->entry && change_may_create(change)) {
        change->action = PATCH_CREATE;
        return true;
    }
    if (!change->entry) {
        bool is_done =
            change->action == PATCH_DELETE ||
            (change->action == PATCH_RENAME && names_a_file(tree, change->new_path, STRIP_NONE));
        return refuse(change->old_path,
                      is_done ? " is not in the base; the patch may be already applied"
                              : " is not in the base",
                      error);
    }

    if (git_tree_entry_type(change->entry) == GIT_OBJECT_BLOB &&
        git_blob_lookup(&change->content, source->repository, git_tree_entry_id(change->entry)) < 0)
        return source_fail(source, "reading a file", error);
    return true;
}

static bool locate(Source *source, git_tree *tree, Strip strip, Change *change, GError **error)
{
    if (!settle_strip(tree, change->file, &strip, error))
        return false;
    change->old_path = path_in(change->file->old_name, strip);
    change->new_path = path_in(change->file->new_name, strip);

    bool is_move = patch_action_moves(change->action);
    return (is_move || choose_one_path(tree, change, error)) &&
           check_path(change->old_path, error) && check_path(change->new_path, error) &&
           find_content(source, tree, change, error);
}

static bool check_new_paths(git_tree *tree, const GArray *changes, GError **error)
{
    g_autoptr(GHashTable) vacated = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change->action == PATCH_DELETE || change->action == PATCH_RENAME)
            g_hash_table_add(vacated, change->old_path);
    }

    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change->action == PATCH_EDIT || g_hash_table_contains(vacated, change->new_path))
            continue;

        g_autoptr(git_tree_entry) entry = find_entry(tree, change->new_path);
        const char *new_id = change->file->new_id;
        if (entry && new_id && id_starts_with(git_tree_entry_id(entry), new_id))
            return refuse(change->new_path, " already exists: its diff is already applied", error);
        if (entry)
            return refuse(change->new_path, " already exists in the base", error);
    }
    return true;
}

bool change_count_bytes(guint64 *total, const git_blob *content, GError **error)
{
    *total += content ? git_blob_rawsize(content) : 0;
    return *total <= (guint64)MAX_GIB << 30 ||
           fail(error, ERROR_TOO_LARGE,
                "the patch reads and writes more than %d GiB; push a ref instead", MAX_GIB);
}

GArray *changes_locate(Source *source, git_tree *tree, PatchFile *const *files, guint count,
                       GError **error)
{
    g_autoptr(GArray) changes = g_array_sized_new(FALSE, FALSE, sizeof(Change), count);
    g_array_set_clear_func(changes, change_clear);

    Strip common = find_common_strip(tree, files, count);
    guint64 bytes = 0;
    for (guint i = 0; i < count; i++) {
        Change change = { .file = files[i], .action = files[i]->action };
        g_array_append_val(changes, change);

        Change *located = &g_array_index(changes, Change, i);
        if (!locate(source, tree, common, located, error) ||
            !change_count_bytes(&bytes, located->content, error))
            return NULL;
    }
    return check_new_paths(tree, changes, error) ? g_steal_pointer(&changes) : NULL;
}
