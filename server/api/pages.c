/* pages.c - the dashboard's files. They hold no data: the script reads that from the REST API. */
#include "core/embed.h"
#include "server/api/handlers.h"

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

static Reply *reply_file(const char *type, const char *start, const char *end)
{
    Reply *reply = reply_static(type, start, end - start);
    reply_with(reply, "Content-Security-Policy", POLICY);
    return reply_with(reply, "Referrer-Policy", "same-origin");
}

Reply *page_show(Request *request G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return reply_file("text/html; charset=utf-8", page_html, page_html_end);
}

Reply *asset_show(Request *request, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(assets); i++)
        if (g_str_equal(assets[i].name, request_capture(request, "name")))
            return reply_file(assets[i].type, assets[i].start, assets[i].end);

    error_set(error, ERROR_NOT_FOUND, "there is nothing at %s", request->path);
    return NULL;
}
