#include "worker/disk/contrast.h"

#include "worker/disk/files.h"

#include <time.h>

Contrasts *contrasts_new(void)
{
    return files_new_table();
}

void contrasts_add(Contrasts *contrasts, const char *path, Contrast contrast)
{
    if (contrast != CONTRAST_NONE)
        g_hash_table_insert(contrasts, g_strdup(path), GINT_TO_POINTER(contrast));
}

static bool has_same_target(const Node *base, const Node *head, const char *path)
{
    g_autofree char *link = node_path(base, path), *other_link = node_path(head, path);
    g_autofree char *target = g_file_read_link(link, NULL);
    g_autofree char *other_target = g_file_read_link(other_link, NULL);
    return target && g_strcmp0(target, other_target) == 0;
}

/* The time at which a build happened to write a file. Those that are set are whole seconds, but so
 * are those that pass through an archive; no layer outlasts a boot. */
static bool is_of_the_moment(const struct stat *status)
{
    struct timespec uptime;
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    return status->st_mtime <= status->st_ctime &&
           (status->st_mtim.tv_nsec != 0 || status->st_mtime >= time(NULL) - uptime.tv_sec);
}

static Contrast contrast_of_files(const Node *base, const Node *head, const char *path)
{
    const struct stat *old = &base->status, *new = &head->status;
    if (old->st_size != new->st_size ||
        (old->st_mtime != new->st_mtime && !(is_of_the_moment(old) && is_of_the_moment(new))))
        return CONTRAST_STATUS;

    bool is_same = g_str_equal(base->from.layers[0], head->from.layers[0]) ||
                   files_are_equal(base->from.layers[0], path, head->from.layers[0], path);
    return is_same ? CONTRAST_NONE : CONTRAST_CONTENT;
}

static Contrast contrast_of(const Node *base, const Node *head, const char *path)
{
    mode_t old = base->status.st_mode, new = head->status.st_mode;
    if (base->is_unknown || head->is_unknown || (old ^ new) & S_IFMT)
        return CONTRAST_KIND;
    if (old != new || (S_ISLNK(old) && !has_same_target(base, head, path)))
        return CONTRAST_ACCESS;
    return S_ISREG(old) ? contrast_of_files(base, head, path) : CONTRAST_NONE;
}

static void compare(Contrasts *contrasts, const Stack *base, const Stack *head, const char *path);

static void compare_folders(Contrasts *contrasts, const Stack *base, const Stack *head,
                            const char *path)
{
    guint shared = 0;
    while (shared < MIN(base->count, head->count) &&
           g_str_equal(base->layers[shared], head->layers[shared]))
        shared++;

    g_autoptr(GHashTable) names = files_new_table();
    if (!stack_list(base, shared, path, names) || !stack_list(head, shared, path, names))
        contrasts_add(contrasts, path, CONTRAST_KIND);

    GHashTableIter each;
    void *name;
    for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *inner = g_strconcat(path, "/", name, NULL);
        compare(contrasts, base, head, inner);
    }
}

static Stack as_folder(const Node *node)
{
    return S_ISDIR(node->status.st_mode) ? node->from : (Stack){ 0 };
}

/* The stacks are those of the path's parent. */
static void compare(Contrasts *contrasts, const Stack *base, const Stack *head, const char *path)
{
    Node old = stack_step(base, path), new = stack_step(head, path);
    contrasts_add(contrasts, path, contrast_of(&old, &new, path));

    Stack old_folder = as_folder(&old), new_folder = as_folder(&new);
    if (old_folder.count + new_folder.count > 0)
        compare_folders(contrasts, &old_folder, &new_folder, path);
}

Contrasts *contrasts_of_stacks(const Stack *base, const Stack *head)
{
    Contrasts *contrasts = contrasts_new();
    compare(contrasts, base, head, "/tare");
    compare(contrasts, base, head, "/tmp");
    return contrasts;
}

static bool is_folder(const Stack *stack, const char *path)
{
    g_autoptr(GString) real = g_string_new(NULL);
    return S_ISDIR(stack_find(stack, path, real).status.st_mode);
}

GStrv contrasts_list_files(Contrasts *contrasts, const Stack *base, const Stack *head)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();

    GHashTableIter each;
    void *path, *contrast;
    for (g_hash_table_iter_init(&each, contrasts); g_hash_table_iter_next(&each, &path, &contrast);)
        if (GPOINTER_TO_INT(contrast) < CONTRAST_ACCESS ||
            !(is_folder(base, path) || is_folder(head, path)))
            g_strv_builder_add(files, path);
    return g_strv_builder_end(files);
}
