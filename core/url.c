#include "core/url.h"

#include <string.h>

#define MAX_SITE_LENGTH 128

bool url_is_site(const char *url)
{
    return url && strlen(url) <= MAX_SITE_LENGTH &&
           g_regex_match_simple("\\Ahttps?://([a-z0-9_.-]+|\\[[0-9a-f:.]+\\])(:\\d{1,5})?"
                                "(/[a-z0-9_.~%/-]*)?\\z",
                                url, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

char *url_without_slash(const char *url)
{
    size_t length = strlen(url);
    while (length > 0 && url[length - 1] == '/')
        length--;
    return g_strndup(url, length);
}

bool url_is_loopback(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    const char *host = uri ? g_uri_get_host(uri) : NULL;

    return host && (g_regex_match_simple("\\A(localhost\\.?|::1)\\z", host, G_REGEX_CASELESS, 0) ||
                    (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host)));
}

bool url_has_same_origin(const char *url, const char *other)
{
    g_autoptr(GUri) a = g_uri_parse(url, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    g_autoptr(GUri) b = g_uri_parse(other, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);

    return a && b && g_uri_get_host(a) && g_uri_get_host(b) &&
           g_str_equal(g_uri_get_scheme(a), g_uri_get_scheme(b)) &&
           g_ascii_strcasecmp(g_uri_get_host(a), g_uri_get_host(b)) == 0 &&
           g_uri_get_port(a) == g_uri_get_port(b);
}
