#include "worker/explain/execution.h"

#include "worker/files.h"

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

static void add_file(Execution *execution, const CodeFile *file, const Launcher *launcher)
{
    Image *image = g_new0(Image, 1);
    image->path = g_strdup(file->path);
    if (g_path_is_absolute(file->path))
        image->binary = binary_open(launcher, file->path);
    g_ptr_array_add(execution->images, image);

    g_autoptr(GHashTable) routines = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < file->blocks->len; i++) {
        Block block = g_array_index(file->blocks, Block, i);
        if (block.executions == 0)
            continue;

        if (image->binary && !file->has_addresses)
            block.offset = binary_address_of(image->binary, block.offset);
        const Symbol *symbol = image->binary ? binary_symbol_at(image->binary, block.offset) : NULL;

        Routine *routine = g_hash_table_lookup(routines, symbol);
        if (!routine) {
            routine = execution_add_routine(execution, image, symbol);
            g_hash_table_insert(routines, (void *)symbol, routine);
        }
        g_array_append_val(routine->blocks, block);
        routine->instructions += block.executions * block.instructions;
        execution->instructions += block.executions * block.instructions;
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
    for (guint i = 0; i < profile->files->len; i++)
        add_file(execution, profile->files->pdata[i], launcher);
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
