#include "worker/explain/likeness.h"

#include "worker/explain/decode.h"
#include "worker/explain/shape.h"

#include <math.h>
#include <string.h>

/* Luck moves a routine's instructions by less than this share of its own, or this of the whole. */
#define OWN_SHARE 0.25
#define WHOLE_SHARE 0.01

/* A routine is known by all its code, or by the part that ran: luck decides some branches, and a
 * patch may change the others. One in a file that both sides share is known by its place. */
enum {
    BY_ALL_CODE,
    BY_CODE_THAT_RAN,
    WAYS,
};

typedef struct {
    const Execution *execution;
    GHashTable *shapes;      /* From the image of a differing file to its Shapes. */
    guint64 (*keys)[WAYS];   /* For each routine. */
    GHashTable *costs[WAYS]; /* From a key to the instructions of the routines that have it. */
} Build;

static void build_clear(Build *build)
{
    g_hash_table_unref(build->shapes);
    g_free(build->keys);
    for (int way = 0; way < WAYS; way++)
        g_clear_pointer(&build->costs[way], g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

static Build build_start(const Execution *execution)
{
    return (Build){ .execution = execution,
                    .shapes =
                        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)shapes_free) };
}

static guint64 key_of(const Build *build, const Routine *routine, int way)
{
    const Shapes *shapes = g_hash_table_lookup(build->shapes, routine->image);
    if (!shapes)
        return (guint64)g_str_hash(routine->image->path) << 32 ^
               (routine->symbol ? routine->symbol->address : 0);

    return way == BY_ALL_CODE && routine->symbol ? shape_of_function(shapes, routine->symbol)
                                                 : shape_of_routine(shapes, routine);
}

static double cost_of(const Build *build, int way, guint64 key)
{
    return (double)GPOINTER_TO_SIZE(g_hash_table_lookup(build->costs[way], GSIZE_TO_POINTER(key)));
}

static void add_up_routines(Build *build)
{
    const GPtrArray *routines = build->execution->routines;
    build->keys = g_malloc_n(routines->len, sizeof *build->keys);

    for (int way = 0; way < WAYS; way++) {
        build->costs[way] = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < routines->len; i++) {
            const Routine *routine = routines->pdata[i];
            guint64 key = build->keys[i][way] = key_of(build, routine, way);
            g_hash_table_insert(
                build->costs[way], GSIZE_TO_POINTER(key),
                GSIZE_TO_POINTER((gsize)cost_of(build, way, key) + routine->instructions));
        }
    }
}

/* A shape leaves out what is called, so a call to another function shows only in who ran. */
static bool has_twin(const Build *build, guint routine, const Build *other)
{
    for (int way = 0; way < WAYS; way++) {
        double own = cost_of(build, way, build->keys[routine][way]);
        double twin = cost_of(other, way, build->keys[routine][way]);
        if (twin > 0 &&
            fabs(twin - own) <=
                MAX(OWN_SHARE * own, WHOLE_SHARE * (double)build->execution->instructions))
            return true;
    }
    return false;
}

static bool all_have_twins(const Build *build, const Build *other)
{
    for (guint i = 0; i < build->execution->routines->len; i++)
        if (!has_twin(build, i, other))
            return false;
    return true;
}

/* From each name to the sum of its objects' shapes. A compiler numbers local ones, as in count.3.
 */
static GHashTable *list_objects(const Build *build, const Image *image)
{
    g_autoptr(GArray) objects = binary_list_objects(image->binary);
    if (!objects)
        return NULL;

    GHashTable *shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < objects->len; i++) {
        const Symbol *object = &g_array_index(objects, Symbol, i);
        const char *dot = strrchr(object->name, '.');
        char *name = dot && g_ascii_isdigit(dot[1]) ? g_strndup(object->name, dot - object->name)
                                                    : g_strdup(object->name);

        gsize sum = GPOINTER_TO_SIZE(g_hash_table_lookup(shapes, name));
        g_hash_table_insert(
            shapes, name,
            GSIZE_TO_POINTER(sum +
                             shape_of_object(g_hash_table_lookup(build->shapes, image), object)));
    }
    return shapes;
}

/* A profile does not say which data was read, so every variable that both sides have counts. */
static bool has_same_data(GHashTable *before, GHashTable *after)
{
    if (!before || !after)
        return false;

    GHashTableIter each;
    void *name, *shape, *earlier;
    for (g_hash_table_iter_init(&each, after); g_hash_table_iter_next(&each, &name, &shape);)
        if (g_hash_table_lookup_extended(before, name, NULL, &earlier) && earlier != shape)
            return false;
    return true;
}

/* Returns the file's objects, or NULL if we cannot tell what it did. */
static GHashTable *add_file(Build *build, const char *path)
{
    const Image *image = execution_image(build->execution, path);
    if (!image || !decode_can_read(image->binary))
        return NULL;

    g_hash_table_insert(build->shapes, (void *)image, shapes_new(image->binary));
    return list_objects(build, image);
}

bool executions_are_alike(const Execution *base, const Execution *head, GHashTable *files)
{
    g_auto(Build) one = build_start(base), other = build_start(head);

    GHashTableIter each;
    void *path;
    for (g_hash_table_iter_init(&each, files); g_hash_table_iter_next(&each, &path, NULL);) {
        g_autoptr(GHashTable) before = add_file(&one, path), after = add_file(&other, path);
        if (!has_same_data(before, after))
            return false;
    }

    add_up_routines(&one);
    add_up_routines(&other);
    return all_have_twins(&one, &other) && all_have_twins(&other, &one);
}
