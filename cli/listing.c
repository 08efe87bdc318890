#include "cli/listing.h"

#include "cli/cli.h"
#include "core/render/page.h"

#include <stdio.h>

bool listing_format(const char *name, bool *is_json, GError **error)
{
    *is_json = name && g_ascii_strcasecmp(name, "json") == 0;
    return *is_json || !name || g_ascii_strcasecmp(name, "text") == 0 ||
           fail(error, ERROR_INVALID, "unknown format '%s'; choose text or json", name);
}

static const char *cell_of(Page *page, const json_t *value)
{
    if (!value || json_is_null(value))
        return "-";
    return json_is_string(value) ? json_string_value(value) : page_keep(page, json_print(value));
}

static char *tabulate(const json_t *rows, const char *const *members)
{
    guint width = g_strv_length((char **)members);
    g_autofree Column *columns = g_new0(Column, width);
    for (guint i = 0; i < width; i++)
        columns[i].title = members[i];

    Page *page = page_new(&text_markup);
    Table table = table_start(columns, width);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (guint i = 0; i < width; i++) {
            const json_t *value = json_object_get(json_array_get(rows, row), members[i]);
            table_add(page, &table, cell_of(page, value), TONE_NONE);
        }
    }
    page_table(page, &table);
    return page_finish(page);
}

void listing_print(const json_t *rows, const char *const *members, bool is_json)
{
    g_autofree char *text = is_json ? json_print_indented(rows) : tabulate(rows, members);
    if (is_json)
        cli_show_json(text);
    else if (json_array_size(rows) == 0)
        fputs("tare: there is nothing to list\n", stderr);
    else
        cli_show(stdout, "%s", text);
}
