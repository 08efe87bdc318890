#include "core/transport.h"

#include "core/url.h"

#include <string.h>

#define PLAIN "http:"

bool transport_check_secret(const char *url, const char *what, GError **error)
{
    if (g_ascii_strncasecmp(url, PLAIN, strlen(PLAIN)) != 0 || url_is_loopback(url) ||
        g_strcmp0(g_getenv("TARE_ALLOW_HTTP"), "1") == 0)
        return true;

    return fail(error, ERROR_INVALID,
                "plain HTTP would show %s to the network; use an https address, or set "
                "TARE_ALLOW_HTTP=1 if you trust that network",
                what);
}

const char *transport_ca_file(void)
{
    const char *path = g_getenv("TARE_CA_FILE");
    return path && *path ? path : NULL;
}
