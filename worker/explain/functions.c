#include "worker/explain/functions.h"

#include "core/verdict/verdict.h"
#include "worker/explain/renames.h"

#include <math.h>

#define MAX_FUNCTIONS 20

/* A change smaller than the largest one by this factor is not worth a reader's time. */
#define NEGLIGIBLE 200

static void function_free(void *data)
{
    FunctionCost *function = data;
    g_free(function->name);
    g_free(function);
}

static FunctionCost *find(GPtrArray *functions, GHashTable *by_name, const char *name,
                          const Routine *routine)
{
    FunctionCost *function = g_hash_table_lookup(by_name, name);
    if (!function) {
        function = g_new(FunctionCost, 1);
        *function = (FunctionCost){ .name = g_strdup(name), .object = routine->image->path };
        g_hash_table_insert(by_name, function->name, function);
        g_ptr_array_add(functions, function);
    }
    return function;
}

static double size_of_change(const FunctionCost *function)
{
    return fabs(function->head - function->base);
}

static int compare_changes(const void *left, const void *right)
{
    double a = size_of_change(*(FunctionCost *const *)left);
    double b = size_of_change(*(FunctionCost *const *)right);
    return (a < b) - (a > b);
}

GPtrArray *functions_compare(const Execution *const executions[2], const double scales[2])
{
    GPtrArray *functions = g_ptr_array_new_with_free_func(function_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = names_align(executions[0], executions[1]);

    for (int side = 1; side >= 0; side--) {
        for (guint i = 0; i < executions[side]->routines->len; i++) {
            const Routine *routine = executions[side]->routines->pdata[i];
            FunctionCost *function =
                find(functions, by_name, g_hash_table_lookup(names, routine), routine);
            *(side ? &function->head : &function->base) +=
                scales[side] * (double)routine->instructions;
        }
    }

    g_ptr_array_sort(functions, compare_changes);
    guint kept = 0;
    while (kept < MIN(functions->len, MAX_FUNCTIONS) &&
           size_of_change(functions->pdata[kept]) >
               size_of_change(functions->pdata[0]) / NEGLIGIBLE)
        kept++;

    g_ptr_array_set_size(functions, (int)kept);
    return functions;
}

void functions_report(json_t *report, const char *benchmark, const Execution *const executions[2],
                      const double scales[2])
{
    g_autoptr(GPtrArray) functions = functions_compare(executions, scales);

    for (guint i = 0; i < functions->len; i++) {
        const FunctionCost *function = functions->pdata[i];
        report_add(report, "functions",
                   json_pack("{ss so so so so so}", "benchmark", benchmark, "function",
                             json_text(function->name), "object", json_text(function->object),
                             "base", report_number(function->base), "head",
                             report_number(function->head), "delta",
                             report_number(function->head - function->base)));
    }
}
