#include "worker/explain/likeness.h"

#include "worker/explain/decode.h"
#include "worker/explain/shape.h"

#include <string.h>

typedef struct {
    const Execution *execution;
    const Image *image;
    Shapes *shapes;
} Build;

static void add_shape(GHashTable *set, guint64 shape)
{
    g_hash_table_add(set, GSIZE_TO_POINTER(shape));
}

static bool has_shape(GHashTable *set, guint64 shape)
{
    return g_hash_table_contains(set, GSIZE_TO_POINTER(shape));
}

static GHashTable *list_shapes(const Build *build)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < build->execution->routines->len; i++) {
        const Routine *routine = build->execution->routines->pdata[i];
        if (routine->image != build->image)
            continue;

        add_shape(set, shape_of_routine(build->shapes, routine));
        if (routine->symbol)
            add_shape(set, shape_of_function(build->shapes, routine->symbol));
    }
    return set;
}

/* Luck decides some branches, so a twin may have run other parts of itself, or not at all. */
static bool has_twin(const Routine *routine, const Build *build, const Build *other,
                     GHashTable *other_shapes)
{
    if (has_shape(other_shapes, shape_of_routine(build->shapes, routine)))
        return true;
    if (!routine->symbol)
        return false;

    guint64 shape = shape_of_function(build->shapes, routine->symbol);
    if (has_shape(other_shapes, shape))
        return true;

    const Symbol *namesake = binary_symbol_named(other->image->binary, routine->symbol->name);
    return namesake && shape_of_function(other->shapes, namesake) == shape;
}

static bool all_have_twins(const Build *build, const Build *other)
{
    g_autoptr(GHashTable) other_shapes = list_shapes(other);

    for (guint i = 0; i < build->execution->routines->len; i++) {
        const Routine *routine = build->execution->routines->pdata[i];
        if (routine->image == build->image && !has_twin(routine, build, other, other_shapes))
            return false;
    }
    return true;
}

/* From each name to the sum of its objects' shapes. A compiler numbers local ones, as in count.3.
 */
static GHashTable *list_objects(const Build *build)
{
    g_autoptr(GArray) objects = binary_list_objects(build->image->binary);
    if (!objects)
        return NULL;

    GHashTable *shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < objects->len; i++) {
        const Symbol *object = &g_array_index(objects, Symbol, i);
        const char *dot = strrchr(object->name, '.');
        char *name = dot && g_ascii_isdigit(dot[1]) ? g_strndup(object->name, dot - object->name)
                                                    : g_strdup(object->name);

        gsize sum = GPOINTER_TO_SIZE(g_hash_table_lookup(shapes, name));
        g_hash_table_insert(shapes, name,
                            GSIZE_TO_POINTER(sum + shape_of_object(build->shapes, object)));
    }
    return shapes;
}

/* A profile does not say which data was read, so every variable that both sides have counts. */
static bool has_same_data(const Build *base, const Build *head)
{
    g_autoptr(GHashTable) before = list_objects(base), after = list_objects(head);
    if (!before || !after)
        return false;

    GHashTableIter each;
    void *name, *shape, *earlier;
    for (g_hash_table_iter_init(&each, after); g_hash_table_iter_next(&each, &name, &shape);)
        if (g_hash_table_lookup_extended(before, name, NULL, &earlier) && earlier != shape)
            return false;
    return true;
}

bool file_did_the_same(const char *path, const Execution *base, const Execution *head)
{
    const Image *before = execution_image(base, path), *after = execution_image(head, path);
    if (!before || !after || !decode_can_read(before->binary) || !decode_can_read(after->binary))
        return false;

    g_autoptr(Shapes) shapes_before = shapes_new(before->binary);
    g_autoptr(Shapes) shapes_after = shapes_new(after->binary);
    Build one = { base, before, shapes_before }, other = { head, after, shapes_after };

    return has_same_data(&one, &other) && all_have_twins(&one, &other) &&
           all_have_twins(&other, &one);
}
