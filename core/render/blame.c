/* blame.c - the lines that moved a row, and the changed lines that nothing executed. */
#include "core/render/sections.h"

#include "core/metric.h"
#include "core/units.h"

#include <math.h>

#define ENTRIES_FOR_EACH 3
#define MAX_ENTRIES 12
#define MAX_FILES 5
#define MAX_RANGES 6

static const char *place_of(Page *page, const json_t *entry)
{
    if (json_get_integer(entry, "line") == 0)
        return json_get_text(entry, "file");

    return page_format(page, "%s:%d%s", json_get_text(entry, "file"),
                       (int)json_get_integer(entry, "line"),
                       g_strcmp0(json_get_text(entry, "side"), "base") == 0 ? " (removed)" : "");
}

static bool is_for_time(const json_t *entry)
{
    return g_strcmp0(json_get_text(entry, "metric"), METRIC_WALL_TIME) == 0;
}

static const char *delta_of(Page *page, const json_t *entry)
{
    return page_keep(page, units_format_change(json_get_number(entry, "delta"), "count"));
}

static void render_main_cause(Page *page, const json_t *entry)
{
    const char *function = json_get_text(entry, "function");
    bool is_indirect =
        fabs(json_get_number(entry, "indirect")) > fabs(json_get_number(entry, "delta")) / 2;
    bool is_unsure = is_for_time(entry) || (is_indirect && json_get_flag(entry, "guess"));

    page_paragraph(
        page, "%s %s%s%s", page_toned(page, is_unsure ? "Likely cause:" : "Cause:", TONE_STRONG),
        page_code(page, place_of(page, entry)),
        function && !is_indirect ? page_format(page, " in %s", page_code(page, function)) : "",
        is_for_time(entry) ? "."
                           : page_format(page, ", %s instructions%s.", delta_of(page, entry),
                                         is_indirect ? ", most of them in other code" : ""));
    page_block(page, json_get_text(entry, "text"));
}

void render_blame(Page *page, const json_t *report)
{
    static const Column columns[] = {
        { "benchmark", COLUMN_CODE },
        { "line", COLUMN_CODE },
        { "function", COLUMN_CODE },
        { "instructions", COLUMN_NUMBER },
    };

    const json_t *blame = json_object_get(report, "blame");
    if (!json_get_text(json_array_get(blame, 0), "file"))
        return;
    render_main_cause(page, json_array_get(blame, 0));

    g_autoptr(GPtrArray) entries =
        render_first_of_each(blame, "file", ENTRIES_FOR_EACH, MAX_ENTRIES);
    Table table = table_start(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; entries->len > 1 && i < entries->len; i++) {
        const json_t *entry = entries->pdata[i];
        if (is_for_time(entry))
            continue;

        table_add(page, &table, json_get_text(entry, "benchmark"), TONE_NONE);
        table_add(page, &table, place_of(page, entry), TONE_NONE);
        table_add(page, &table, json_get_text(entry, "function"), TONE_NONE);
        table_add(page, &table, delta_of(page, entry), TONE_NONE);
    }
    page_table(page, &table);
}

/* "12-14, 20". */
static const char *describe_lines(Page *page, const json_t *lines)
{
    GString *text = g_string_new(NULL);
    size_t count = json_array_size(lines), at = 0;

    for (int ranges = 0; at < count && ranges < MAX_RANGES; ranges++) {
        json_int_t first = json_integer_value(json_array_get(lines, at)), last = first;
        for (at++; last < G_MAXINT64 && json_integer_value(json_array_get(lines, at)) == last + 1;
             at++)
            last++;
        g_string_append_printf(text, first == last ? "%s%lld" : "%s%lld-%lld", ranges ? ", " : "",
                               first, last);
    }
    return page_keep(page, g_string_free(g_string_append(text, at < count ? ", …" : ""), FALSE));
}

void render_unexecuted(Page *page, const json_t *report)
{
    const json_t *files = json_object_get(report, "unexecuted");
    size_t count = json_array_size(files);
    if (count == 0)
        return;

    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MAX_FILES); i++) {
        const json_t *file = json_array_get(files, i);
        g_string_append_printf(list, "%s%s %s", i ? "; " : "",
                               page_code(page, json_get_text(file, "file")),
                               describe_lines(page, json_object_get(file, "lines")));
    }
    if (count > MAX_FILES)
        g_string_append_printf(list, "; and lines of %s",
                               page_count(page, count - MAX_FILES, "more file"));

    page_paragraph(page, "No benchmark measured these changed lines: %s.", list->str);
}
