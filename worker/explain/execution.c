#include "worker/explain/execution.h"

#include "worker/disk/files.h"

static void image_free(void *data)
{
    Image *image = data;
    g_clear_pointer(&image->binary, binary_free);
    g_free(image->path);
    g_free(image);
}

static void routine_free(void *data)
{
    Routine *routine = data;
    g_array_unref(routine->blocks);
    g_free(routine);
}

Routine *execution_add_routine(Execution *execution, const Image *image, const Symbol *symbol)
{
    Routine *routine = g_new(Routine, 1);
    *routine = (Routine){ image, symbol, g_array_new(FALSE, FALSE, sizeof(Block)), 0 };
    g_ptr_array_add(execution->routines, routine);
    return routine;
}

/* How a profile's file was laid over its image. */
typedef struct {
    const CodeFile *file;
    const Image *image;
    GHashTable *routines; /* By symbol. */
} Overlay;

static void overlay_free(void *data)
{
    Overlay *overlay = data;
    g_hash_table_unref(overlay->routines);
    g_free(overlay);
}

/* Turns the offset into an address. */
static const Symbol *locate(const Overlay *overlay, guint64 *offset)
{
    const Binary *binary = overlay->image->binary;
    if (binary && !overlay->file->has_addresses)
        *offset = binary_address_of(binary, *offset);
    return binary ? binary_symbol_at(binary, *offset) : NULL;
}

static Overlay *add_file(Execution *execution, const CodeFile *file, const Launcher *launcher)
{
    Image *image = g_new0(Image, 1);
    image->path = g_strdup(file->path);
    if (g_path_is_absolute(file->path))
        image->binary = binary_open(launcher, file->path);
    g_ptr_array_add(execution->images, image);

    Overlay *overlay = g_new(Overlay, 1);
    *overlay = (Overlay){ file, image, g_hash_table_new(NULL, NULL) };

    for (guint i = 0; i < file->blocks->len; i++) {
        Block block = g_array_index(file->blocks, Block, i);
        if (block.executions == 0)
            continue;

        const Symbol *symbol = locate(overlay, &block.offset);
        Routine *routine = g_hash_table_lookup(overlay->routines, symbol);
        if (!routine) {
            routine = execution_add_routine(execution, image, symbol);
            g_hash_table_insert(overlay->routines, (void *)symbol, routine);
        }
        g_array_append_val(routine->blocks, block);
        routine->instructions += block.executions * block.instructions;
        execution->instructions += block.executions * block.instructions;
    }
    return overlay;
}

static const Routine *routine_at(GHashTable *overlays, CodePlace *place)
{
    const Overlay *overlay = g_hash_table_lookup(overlays, place->file);
    return overlay ? g_hash_table_lookup(overlay->routines, locate(overlay, &place->offset)) : NULL;
}

static void add_contexts(Execution *execution, const GArray *calls, GHashTable *overlays)
{
    for (guint i = 0; i < calls->len; i++) {
        ProfiledCall call = g_array_index(calls, ProfiledCall, i);
        Context context = { .parent = call.parent, .instructions = call.instructions };

        if (call.parent != i) {
            context.routine = routine_at(overlays, &call.target);
            context.caller = routine_at(overlays, &call.site);
            context.site = call.site.offset;
        }
        g_array_append_val(execution->contexts, context);
    }
}

static int compare_costs(const void *left, const void *right)
{
    const Routine *a = *(Routine *const *)left, *b = *(Routine *const *)right;
    return (a->instructions < b->instructions) - (a->instructions > b->instructions);
}

static Execution *execution_of_images(GPtrArray *images)
{
    Execution *execution = g_new(Execution, 1);
    *execution = (Execution){
        .images = images,
        .routines = g_ptr_array_new_with_free_func(routine_free),
        .contexts = g_array_new(FALSE, FALSE, sizeof(Context)),
    };
    return execution;
}

Execution *execution_new_view(const Execution *whole)
{
    return execution_of_images(g_ptr_array_ref(whole->images));
}

Execution *execution_new(const Profile *profile, const Launcher *launcher)
{
    Execution *execution = execution_of_images(g_ptr_array_new_with_free_func(image_free));
    g_autoptr(GHashTable) overlays = g_hash_table_new_full(NULL, NULL, NULL, overlay_free);

    for (guint i = 0; i < profile->files->len; i++) {
        CodeFile *file = profile->files->pdata[i];
        if (file->blocks->len > 0)
            g_hash_table_insert(overlays, file, add_file(execution, file, launcher));
    }

    add_contexts(execution, profile->calls, overlays);
    g_ptr_array_sort(execution->routines, compare_costs);
    return execution;
}

void execution_free(Execution *execution)
{
    g_ptr_array_unref(execution->routines);
    g_ptr_array_unref(execution->images);
    g_array_unref(execution->contexts);
    g_free(execution);
}

const Image *execution_image(const Execution *execution, const char *path)
{
    for (guint i = 0; i < execution->images->len; i++)
        if (g_str_equal(((Image *)execution->images->pdata[i])->path, path))
            return execution->images->pdata[i];
    return NULL;
}

bool image_is_built(const Image *image)
{
    return image->binary &&
           (files_is_within(image->path, "/tare") || files_is_within(image->path, "/tmp"));
}

char *routine_name(const Routine *routine)
{
    if (routine->symbol)
        return symbol_source_name(routine->symbol->name);
    if (!g_path_is_absolute(routine->image->path))
        return g_strdup(routine->image->path);

    g_autofree char *file = g_path_get_basename(routine->image->path);
    return g_strdup_printf("[%s]", file);
}
