#include "worker/explain/renames.h"

#include "worker/explain/decode.h"
#include "worker/explain/shape.h"

/* Adds to `names`, and returns the side's own set of them. */
static GHashTable *name_routines(GHashTable *names, const Execution *execution)
{
    GHashTable *used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < execution->routines->len; i++) {
        char *name = routine_name(execution->routines->pdata[i]);
        g_hash_table_add(used, g_strdup(name));
        g_hash_table_insert(names, execution->routines->pdata[i], name);
    }
    return used;
}

/* From shape to routine, for the build's routines whose names the other side lacks. */
static GHashTable *list_strays(const Execution *execution, GHashTable *names, GHashTable *others)
{
    GHashTable *strays = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) images =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)shapes_free);

    for (guint i = 0; i < execution->routines->len; i++) {
        Routine *routine = execution->routines->pdata[i];
        const Image *image = routine->image;
        if (!routine->symbol || !image_is_built(image) || !decode_can_read(image->binary) ||
            g_hash_table_contains(others, g_hash_table_lookup(names, routine)))
            continue;

        if (!g_hash_table_contains(images, image))
            g_hash_table_insert(images, (void *)image, shapes_new(image->binary));
        guint64 shape = shape_of_function(g_hash_table_lookup(images, image), routine->symbol);
        g_hash_table_insert(strays, GSIZE_TO_POINTER(shape), routine);
    }
    return strays;
}

GHashTable *names_align(const Execution *base, const Execution *head)
{
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) base_names = name_routines(names, base);
    g_autoptr(GHashTable) head_names = name_routines(names, head);
    g_autoptr(GHashTable) gone = list_strays(base, names, head_names);
    g_autoptr(GHashTable) fresh = list_strays(head, names, base_names);

    GHashTableIter each;
    void *shape, *routine;
    for (g_hash_table_iter_init(&each, gone); g_hash_table_iter_next(&each, &shape, &routine);) {
        const Routine *twin = g_hash_table_lookup(fresh, shape);
        if (twin)
            g_hash_table_insert(names, routine, g_strdup(g_hash_table_lookup(names, twin)));
    }
    return names;
}
