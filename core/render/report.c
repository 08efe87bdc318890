#include "core/render/report.h"

#include "core/render/sections.h"
#include "core/text.h"
#include "core/units.h"

/* Whether to act, then why, then the rest. */
const Section report_sections[] = {
    render_headline,   render_sides, render_failures,   render_variants,
    render_moved_rows, render_blame, render_functions,  render_loops,
    render_manifests,  render_notes, render_unexecuted, render_overview,
    render_events,     NULL,
};

bool report_format_parse(const char *name, ReportFormat *format, GError **error)
{
    static const struct {
        const char *name;
        ReportFormat format;
    } formats[] = {
        { "text", FORMAT_TEXT },   { "json", FORMAT_JSON }, { "markdown", FORMAT_MARKDOWN },
        { "junit", FORMAT_JUNIT }, { "csv", FORMAT_CSV },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i].name) == 0) {
            *format = formats[i].format;
            return true;
        }
    }
    return fail(error, ERROR_INVALID, "unknown format '%s'; choose " REPORT_FORMATS, name);
}

const json_t *report_find_row(const json_t *report, const char *benchmark, const char *metric)
{
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (g_strcmp0(json_get_text(row, "benchmark"), benchmark) == 0 &&
            g_strcmp0(json_get_text(row, "metric"), metric) == 0)
            return row;
    return NULL;
}

static int compare_entries(const json_t *left, const json_t *right, void *ranks)
{
    json_int_t a = json_get_integer(ranks, json_get_text(left, "benchmark"));
    json_int_t b = json_get_integer(ranks, json_get_text(right, "benchmark"));
    return (a > b) - (a < b);
}

void blame_sort(json_t *report)
{
    g_autoptr(GPtrArray) rows = report_rows_of_note(report);
    g_autoptr(json_t) ranks = json_object();
    for (guint i = rows->len; i > 0; i--)
        json_object_set_new(ranks, json_get_text(rows->pdata[i - 1], "benchmark"), json_integer(i));

    json_list_sort(json_open_member(report, "blame", json_array), compare_entries, ranks);
}

const char *render_number(Page *page, const json_t *object, const char *key, const char *unit)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? page_keep(page, units_format(json_number_value(number), unit))
                                  : "-";
}

GPtrArray *render_first_of_each(const json_t *list, const char *key, size_t each, size_t limit)
{
    GPtrArray *items = g_ptr_array_new();
    const char *previous = NULL;
    size_t index, place = 0;
    json_t *item;

    json_array_foreach(list, index, item) {
        const char *benchmark = json_get_text(item, "benchmark");
        place = g_strcmp0(benchmark, previous) == 0 ? place + 1 : 0;
        previous = benchmark;
        if (place < each && items->len < limit && json_get_text(item, key))
            g_ptr_array_add(items, item);
    }
    return items;
}

static char *render_as_is(const json_t *report, ReportFormat format)
{
    static const Markup *const markups[] = {
        [FORMAT_TEXT] = &text_markup,
        [FORMAT_COLOURED_TEXT] = &coloured_markup,
        [FORMAT_MARKDOWN] = &markdown_markup,
    };

    if (format == FORMAT_JUNIT)
        return render_junit(report);
    if (format == FORMAT_CSV)
        return render_csv(report);
    if (format == FORMAT_JSON) {
        g_autofree char *text = json_print_indented(report);
        return g_strconcat(text, "\n", NULL);
    }

    Page *page = page_new(markups[format]);
    for (const Section *section = report_sections; *section; section++)
        (*section)(page, report);
    return page_finish(page);
}

char *report_render(const json_t *report, ReportFormat format)
{
    g_autofree char *text = render_as_is(report, format);
    if (format == FORMAT_JSON)
        return text_json_for_ci(text);
    return format == FORMAT_JUNIT ? text_xml_for_ci(text) : text_for_ci(text);
}
