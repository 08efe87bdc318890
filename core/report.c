#include "core/report.h"

#include "core/render/sections.h"
#include "core/units.h"

typedef void (*Section)(Page *page, const json_t *report);

/* Whether to act, then why, then the rest. */
static const Section sections[] = {
    render_headline,  render_sides, render_failures, render_moved_rows,
    render_functions, render_notes, render_overview,
};

bool report_format_parse(const char *name, ReportFormat *format, GError **error)
{
    if (g_ascii_strcasecmp(name, "text") == 0)
        *format = FORMAT_TEXT;
    else if (g_ascii_strcasecmp(name, "markdown") == 0)
        *format = FORMAT_MARKDOWN;
    else if (g_ascii_strcasecmp(name, "json") == 0)
        *format = FORMAT_JSON;
    else
        return fail(error, ERROR_INVALID, "unknown format '%s'; choose text, json or markdown",
                    name);
    return true;
}

const char *render_number(Page *page, const json_t *object, const char *key, const char *unit)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? page_keep(page, units_format(json_number_value(number), unit))
                                  : "-";
}

char *report_render(const json_t *report, ReportFormat format)
{
    static const Markup *const markups[] = {
        [FORMAT_TEXT] = &text_markup,
        [FORMAT_COLOURED_TEXT] = &coloured_markup,
        [FORMAT_MARKDOWN] = &markdown_markup,
    };

    if (format == FORMAT_JSON) {
        g_autofree char *text = json_print_indented(report);
        return g_strconcat(text, "\n", NULL);
    }

    Page *page = page_new(markups[format]);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        sections[i](page, report);
    return page_finish(page);
}
