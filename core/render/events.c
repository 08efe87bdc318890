/* events.c - the events that tare.yml asks for, whether or not they moved. */
#include "core/render/sections.h"

#define MAX_EVENT_ROWS 60

const char *row_metric(Page *page, const json_t *row)
{
    const char *metric = json_get_text(row, "metric");
    return json_get_flag(row, "simulated") ? page_format(page, "%s (simulated)", metric) : metric;
}

static void add_event(Page *page, Table *table, const json_t *row)
{
    const char *unit = json_get_text(row, "unit");

    table_add(page, table, json_get_text(row, "benchmark"), TONE_NONE);
    table_add(page, table, row_metric(page, row), TONE_NONE);
    table_add(page, table, render_number(page, row, "base", unit), TONE_NONE);
    table_add(page, table, render_number(page, row, "head", unit), TONE_NONE);
    table_add(page, table, row_change(page, row), TONE_NONE);
    table_add(page, table, json_get_text(row, "status"), TONE_NONE);
}

void render_events(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE }, { "event", COLUMN_TEXT },    { "base", COLUMN_NUMBER },
        { "head", COLUMN_NUMBER },    { "change", COLUMN_NUMBER }, { "status", COLUMN_TEXT },
    };

    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (json_object_get(row, "simulated"))
            g_ptr_array_add(rows, row);
    if (rows->len == 0)
        return;

    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < MIN(rows->len, MAX_EVENT_ROWS); i++)
        add_event(page, &table, rows->pdata[i]);

    page_start_section(page, "Events", true);
    page_table(page, &table);
    if (rows->len > MAX_EVENT_ROWS)
        page_paragraph(page, "The JSON report has the other %u.", rows->len - MAX_EVENT_ROWS);
    page_end_section(page);
}
