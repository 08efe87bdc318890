/* html.c - a report as one file that needs no server: the dashboard's script, then the JSON. */
#include "core/embed.h"
#include "core/render/report.h"

EMBED(report_page, BUILD_FOLDER "/web/report.html");

char *report_render_html(json_t *report, json_t *log)
{
    g_autoptr(json_t) content = json_pack("{sO sO}", "report", report, "log", log);
    g_autofree char *json = json_print(content);
    GString *page = g_string_new_len(report_page, report_page_end - report_page);

    /* With no '<', nothing in the report can end the element that holds it. */
    for (const char *at = json; *at; at++) {
        if (*at == '<')
            g_string_append(page, "\\u003c");
        else
            g_string_append_c(page, *at);
    }
    return g_string_free(g_string_append(page, "</script>\n"), FALSE);
}
