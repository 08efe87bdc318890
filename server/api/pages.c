/* pages.c - the dashboard's files. They hold no data: the script reads that from the REST API. */
#include "core/embed.h"
#include "server/api/handlers.h"

#include <string.h>

EMBED(page_html, BUILD_FOLDER "/web/index.html");
EMBED(page_script, BUILD_FOLDER "/web/app.js");
EMBED(page_style, BUILD_FOLDER "/web/app.css");
EMBED(page_icon, BUILD_FOLDER "/web/icon.svg");

#define POLICY                                                                          \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "         \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " \
    "require-trusted-types-for 'script'; trusted-types 'none'"

static const struct {
    const char *name, *type, *start, *end;
} assets[] = {
    { "app.js", "text/javascript; charset=utf-8", page_script, page_script_end },
    { "app.css", "text/css; charset=utf-8", page_style, page_style_end },
    { "icon.svg", "image/svg+xml", page_icon, page_icon_end },
};

static Reply *guard_file(Reply *reply)
{
    reply_with(reply, "Content-Security-Policy", POLICY);
    return reply_with(reply, "Referrer-Policy", "same-origin");
}

/* It names its assets by relative paths, so a proxy may put tare under any path. */
Reply *page_show(Request *request, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) folder = g_string_new("\"");
    for (const char *slash = request->path; (slash = strchr(slash + 1, '/'));)
        g_string_append(folder, "../");
    g_string_append(folder, "assets/");

    GString *page = g_string_new_len(page_html, page_html_end - page_html);
    g_string_replace(page, "\"assets/", folder->str, 0);
    return guard_file(reply_text("text/html; charset=utf-8", g_string_free(page, FALSE)));
}

Reply *asset_show(Request *request, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(assets); i++)
        if (g_str_equal(assets[i].name, request_capture(request, "name")))
            return guard_file(
                reply_static(assets[i].type, assets[i].start, assets[i].end - assets[i].start));

    error_set(error, ERROR_NOT_FOUND, "there is nothing at %s", request->path);
    return NULL;
}
