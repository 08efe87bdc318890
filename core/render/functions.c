/* functions.c - the functions whose cost moved. */
#include "core/render/sections.h"

#include "core/units.h"

#define FUNCTIONS_FOR_EACH 5
#define MAX_FUNCTIONS 25

void render_functions(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE }, { "function", COLUMN_CODE }, { "base", COLUMN_NUMBER },
        { "head", COLUMN_NUMBER },    { "change", COLUMN_NUMBER },
    };

    const json_t *functions = json_object_get(report, "functions");
    if (json_array_size(functions) == 0)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    const char *previous = NULL;
    size_t index, place = 0, shown = 0;
    json_t *function;

    json_array_foreach(functions, index, function) {
        const char *benchmark = json_get_text(function, "benchmark");
        place = g_strcmp0(benchmark, previous) == 0 ? place + 1 : 0;
        previous = benchmark;
        if (place >= FUNCTIONS_FOR_EACH || shown++ >= MAX_FUNCTIONS)
            continue;

        char *change = units_format_change(json_get_number(function, "delta"), "count");
        table_add(page, &table, place == 0 ? benchmark : "", TONE_NONE);
        table_add(page, &table, json_get_text(function, "function"), TONE_NONE);
        table_add(page, &table, render_number(page, function, "base", "count"), TONE_NONE);
        table_add(page, &table, render_number(page, function, "head", "count"), TONE_NONE);
        table_add(page, &table, page_keep(page, change), TONE_NONE);
    }

    page_start_section(page, "Instructions by function", false);
    page_table(page, &table);
    page_end_section(page);
}
