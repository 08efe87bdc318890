#include "server/http/cookie.h"

#include "server/http/routes.h"
#include "server/store/sessions.h"

#include <string.h>

#define PREFIX "tare_session="
#define PAGE_HEADER "X-Tare-Page"

/* libmicrohttpd's own list loses ours behind a neighbour's cookie with an unclosed quote. */
char *cookie_read(const Request *request)
{
    const char *header = request_header(request, "Cookie");
    g_auto(GStrv) cookies = g_strsplit(header ? header : "", ";", -1);

    for (char **cookie = cookies; *cookie; cookie++)
        if (g_str_has_prefix(g_strstrip(*cookie), PREFIX))
            return g_strdup(*cookie + strlen(PREFIX));
    return NULL;
}

bool cookie_check_origin(const Request *request, GError **error)
{
    const char *site = request_header(request, "Sec-Fetch-Site");

    return (request_header(request, PAGE_HEADER) && (!site || g_str_equal(site, "same-origin"))) ||
           fail(error, ERROR_FORBIDDEN,
                "a session is for this server's own pages, which send an " PAGE_HEADER " header");
}

bool cookie_authenticate(Request *request, GError **error)
{
    g_autofree char *secret = cookie_read(request);
    if (!secret || !store_find_session(request->transaction, secret, &request->token))
        return true;

    return g_str_equal(request->route->method, "GET") || cookie_check_origin(request, error);
}

/* Without a Path, it goes only to the API, under whatever prefix a proxy has put that. */
Reply *cookie_set(Reply *reply, const Request *request, const char *secret)
{
    /* A proxy may have ended TLS, but the browser knows how it came. */
    const char *origin = request_header(request, "Origin");
    bool is_secure = g_str_has_prefix(origin ? origin : request->service->url, "https:");

    g_autofree char *cookie =
        g_strdup_printf(PREFIX "%s; Max-Age=%d; HttpOnly; SameSite=Strict%s", secret ? secret : "",
                        secret ? SESSION_SECONDS : 0, is_secure ? "; Secure" : "");
    return reply_with(reply, "Set-Cookie", cookie);
}
