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

    g_autoptr(GPtrArray) functions = render_first_of_each(
        json_object_get(report, "functions"), "function", FUNCTIONS_FOR_EACH, MAX_FUNCTIONS);
    if (functions->len == 0)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < functions->len; i++) {
        const json_t *function = functions->pdata[i];
        char *change = units_format_change(json_get_number(function, "delta"), "count");
        table_add(page, &table, json_get_text(function, "benchmark"), TONE_NONE);
        table_add(page, &table, json_get_text(function, "function"), TONE_NONE);
        table_add(page, &table, render_number(page, function, "base", "count"), TONE_NONE);
        table_add(page, &table, render_number(page, function, "head", "count"), TONE_NONE);
        table_add(page, &table, page_keep(page, change), TONE_NONE);
    }

    page_start_section(page, "Instructions by function", false);
    page_table(page, &table);
    page_end_section(page);
}
