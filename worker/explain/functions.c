#include "worker/explain/functions.h"

#include "core/verdict.h"

#define MAX_FUNCTIONS 20

/* A change smaller than the largest one by this factor is not worth a reader's time. */
#define NEGLIGIBLE 200

typedef struct {
    char *name;
    const char *object;
    gint64 base, head;
} Function;

static void function_free(void *data)
{
    Function *function = data;
    g_free(function->name);
    g_free(function);
}

static void add_routines(GHashTable *functions, const Execution *execution, size_t side)
{
    for (guint i = 0; i < execution->routines->len; i++) {
        const Routine *routine = execution->routines->pdata[i];
        g_autofree char *name = routine_name(routine);

        Function *function = g_hash_table_lookup(functions, name);
        if (!function) {
            function = g_new(Function, 1);
            *function =
                (Function){ .name = g_steal_pointer(&name), .object = routine->image->path };
            g_hash_table_insert(functions, function->name, function);
        }
        G_STRUCT_MEMBER(gint64, function, side) += (gint64)routine->instructions;
    }
}

static gint64 size_of_change(const Function *function)
{
    return ABS(function->head - function->base);
}

static int compare_changes(const void *left, const void *right)
{
    gint64 a = size_of_change(left), b = size_of_change(right);
    if (a != b)
        return a < b ? 1 : -1;
    return strcmp(((const Function *)left)->name, ((const Function *)right)->name);
}

void functions_report(json_t *report, const char *benchmark, const Execution *base,
                      const Execution *head)
{
    g_autoptr(GHashTable) functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, function_free);
    add_routines(functions, head, offsetof(Function, head));
    add_routines(functions, base, offsetof(Function, base));

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(functions), compare_changes);
    guint count = 0;

    for (const GList *link = sorted; link && count++ < MAX_FUNCTIONS; link = link->next) {
        const Function *function = link->data;
        if (size_of_change(function) <= size_of_change(sorted->data) / NEGLIGIBLE)
            break;

        report_add(report, "functions",
                   json_pack("{ss so so sI sI sI}", "benchmark", benchmark, "function",
                             json_text(function->name), "object", json_text(function->object),
                             "base", (json_int_t)function->base, "head", (json_int_t)function->head,
                             "delta", (json_int_t)(function->head - function->base)));
    }
}
