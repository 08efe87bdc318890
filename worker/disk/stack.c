#include "worker/disk/stack.h"

#include "worker/disk/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/xattr.h>

/* As the kernel. */
#define MAX_LINKS 40

void stack_push(Stack *stack, const char *layer)
{
    g_assert(stack->count < MAX_LAYERS);
    if (layer)
        stack->layers[stack->count++] = layer;
}

static void put_under(Stack *stack, const char *layer)
{
    memmove(stack->layers + 1, stack->layers, stack->count++ * sizeof *stack->layers);
    stack->layers[0] = layer;
}

/* A folder that was removed and made again hides the lower ones. */
static bool is_opaque(const char *folder)
{
    char mark;
    return lgetxattr(folder, "user.overlay.opaque", &mark, 1) == 1 && mark == 'y';
}

Node stack_step(const Stack *folder, const char *path)
{
    Node node = { 0 };

    for (guint i = folder->count; i-- > 0;) {
        g_autofree char *place = g_strconcat(folder->layers[i], path, NULL);
        struct stat status;
        if (lstat(place, &status) != 0) {
            if (errno != ENOENT)
                return (Node){ .is_unknown = true };
            continue;
        }

        bool is_folder = S_ISDIR(status.st_mode);
        if (S_ISCHR(status.st_mode) || (node.from.count > 0 && !is_folder))
            break;
        if (node.from.count == 0)
            node.status = status;
        put_under(&node.from, folder->layers[i]);
        if (!is_folder || (i > 0 && is_opaque(place)))
            break;
    }
    return node;
}

char *node_path(const Node *node, const char *path)
{
    return g_strconcat(node->from.layers[node->from.count - 1], path, NULL);
}

bool stack_list(const Stack *folder, guint lowest, const char *path, GHashTable *names)
{
    for (guint i = lowest; i < folder->count; i++) {
        g_autofree char *place = g_strconcat(folder->layers[i], path, NULL);
        g_autoptr(GDir) listing = g_dir_open(place, 0, NULL);
        if (!listing)
            return false;

        for (const char *name; (name = g_dir_read_name(listing));)
            g_hash_table_add(names, g_strdup(name));
    }
    return true;
}

static bool walk(const Node *node, const char *path, StackVisit visit, void *data)
{
    if (!S_ISDIR(node->status.st_mode))
        return !S_ISREG(node->status.st_mode) || visit(path, &node->status, data);

    g_autoptr(GHashTable) names = files_new_table();
    stack_list(&node->from, 0, path, names);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);

    for (const GList *link = sorted; link; link = link->next) {
        g_autofree char *inner = g_strconcat(path, "/", link->data, NULL);
        Node child = stack_step(&node->from, inner);
        if (!walk(&child, inner, visit, data))
            return false;
    }
    return true;
}

void stack_walk(const Stack *stack, const char *path, StackVisit visit, void *data)
{
    g_autoptr(GString) real = g_string_new(NULL);
    Node node = stack_find(stack, path, real);
    walk(&node, real->str, visit, data);
}

static bool has_parted_links(const Stack *below, const Stack *above, const char *path)
{
    Node was = stack_step(below, path);
    if (!S_ISDIR(was.status.st_mode) && was.status.st_nlink < 2)
        return false;

    Node is = stack_step(above, path);
    if (!S_ISDIR(was.status.st_mode) || !S_ISDIR(is.status.st_mode))
        return S_ISREG(was.status.st_mode) && is.status.st_nlink == 1;

    g_autoptr(GHashTable) names = files_new_table();
    stack_list(above, 0, path, names);

    GHashTableIter each;
    void *name;
    for (g_hash_table_iter_init(&each, names); g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *inner = g_strconcat(path, "/", name, NULL);
        if (has_parted_links(&was.from, above, inner))
            return true;
    }
    return false;
}

bool stack_has_parted_links(const Stack *below, const char *layer)
{
    const Stack above = { { layer }, 1 };
    return has_parted_links(below, &above, "/tare") || has_parted_links(below, &above, "/tmp");
}

/* Goes from the root up to the first link or "..". Returns the path without that, or NULL if
 * there was none. */
static char *descend(const Stack *stack, const char *path, GString *real, Node *node)
{
    *node = (Node){ .from = *stack, .status.st_mode = S_IFDIR };
    g_string_truncate(real, 0);

    for (const char *name = path, *rest = ""; *name; name = rest + (*rest == '/')) {
        rest = strchrnul(name, '/');
        g_autofree char *own = g_strndup(name, rest - name);
        if (!*own || g_str_equal(own, "."))
            continue;
        if (!S_ISDIR(node->status.st_mode)) {
            *node = (Node){ 0 };
            return NULL;
        }
        if (g_str_equal(own, ".."))
            return g_strdup_printf("%.*s%s",
                                   real->len ? (int)(strrchr(real->str, '/') - real->str) : 0,
                                   real->str, rest);

        int parent = (int)real->len;
        g_string_append_printf(real, "/%s", own);
        *node = stack_step(&node->from, real->str);

        g_autofree char *link = S_ISLNK(node->status.st_mode) ? node_path(node, real->str) : NULL;
        g_autofree char *target = link ? g_file_read_link(link, NULL) : NULL;
        if (target)
            return g_strdup_printf("%.*s/%s%s", *target == '/' ? 0 : parent, real->str, target,
                                   rest);
    }
    return NULL;
}

Node stack_find(const Stack *stack, const char *path, GString *real)
{
    g_autofree char *wanted = g_strdup(path);

    for (int turns = 0; turns < MAX_LINKS; turns++) {
        Node node;
        char *next = descend(stack, wanted, real, &node);
        if (!next)
            return node;
        g_free(wanted);
        wanted = next;
    }
    return (Node){ 0 };
}

int stack_open(const Stack *stack, const char *path)
{
    g_autoptr(GString) real = g_string_new(NULL);
    Node node = stack_find(stack, path, real);
    if (!S_ISREG(node.status.st_mode))
        return -1;
    return files_open_within(node.from.layers[0], real->str);
}
