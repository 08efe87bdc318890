#include "server/reviews/events.h"

#include "core/strings.h"
#include "server/reviews/site.h"

#include <sodium.h>
#include <string.h>

#define FORM_START "payload="
#define BASIC "Basic "
#define STANDARD_PREFIX "whsec_"

bool event_has_secret(const char *given, const char *secret)
{
    if (!given)
        return false;

    g_autofree char *a = secret_hash(given), *b = secret_hash(secret);
    return sodium_memcmp(a, b, strlen(b)) == 0;
}

bool event_is_signed(const Request *request, const char *signature, const char *secret)
{
    if (!signature)
        return false;

    g_autoptr(GBytes) key = g_bytes_new(secret, strlen(secret));
    g_autofree char *right = g_compute_hmac_for_bytes(G_CHECKSUM_SHA256, key, request->body);
    return event_has_secret(signature, right);
}

bool event_carries_secret(const Request *request, const char *secret)
{
    const char *header = request_header(request, "Authorization");
    if (event_has_secret(request_parameter(request, "secret"), secret))
        return true;
    if (!header || g_ascii_strncasecmp(header, BASIC, strlen(BASIC)) != 0)
        return false;

    size_t size;
    g_autofree char *decoded = (char *)g_base64_decode(header + strlen(BASIC), &size);
    g_autofree char *login = g_strndup(decoded, size);
    const char *colon = strchr(login, ':');
    return colon && event_has_secret(colon + 1, secret);
}

static char *sign_by_standard(const Request *request, const char *heading, const char *secret)
{
    size_t size;
    g_autofree guint8 *key = g_base64_decode(secret + strlen(STANDARD_PREFIX), &size);
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key, size);
    g_hmac_update(hmac, (const guint8 *)heading, -1);
    g_hmac_update(hmac, g_bytes_get_data(request->body, NULL), g_bytes_get_size(request->body));

    guint8 digest[32];
    size = sizeof digest;
    g_hmac_get_digest(hmac, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    return g_strconcat("v1,", encoded, NULL);
}

/* Its age is not checked: a replayed hint is harmless. */
bool event_has_standard_signature(const Request *request, const char *secret)
{
    const char *id = request_header(request, "webhook-id");
    const char *time = request_header(request, "webhook-timestamp");
    const char *signatures = request_header(request, "webhook-signature");
    if (!id || !time || !signatures || !g_str_has_prefix(secret, STANDARD_PREFIX))
        return false;

    g_autofree char *heading = g_strconcat(id, ".", time, ".", NULL);
    g_autofree char *right = sign_by_standard(request, heading, secret);
    g_auto(GStrv) given = g_strsplit(signatures, " ", -1);
    for (char **signature = given; *signature; signature++)
        if (event_has_secret(*signature, right))
            return true;
    return false;
}

/* A hook that was set up by hand on GitHub sends a form, unless it is told not to. */
json_t *event_parse(GBytes *body)
{
    size_t size;
    const char *text = g_bytes_get_data(body, &size);
    g_autofree char *field = NULL;

    if (size > strlen(FORM_START) && memcmp(text, FORM_START, strlen(FORM_START)) == 0) {
        g_autoptr(GHashTable) form =
            g_uri_parse_params(text, size, "&", G_URI_PARAMS_WWW_FORM, NULL);
        text = field = g_strdup(form ? g_hash_table_lookup(form, "payload") : "");
        size = strlen(text);
    }
    return size ? json_loadb(text, size, JSON_ALLOW_NUL, NULL) : NULL;
}

const char *event_key(GStringChunk *strings, const char *prefix, const json_t *number)
{
    gint64 value = json_integer_value(number);
    if (json_is_string(number))
        g_ascii_string_to_signed(json_string_value(number), 10, 1, G_MAXINT64, &value, NULL);

    return value > 0 ? strings_format(strings, "%s%" G_GINT64_FORMAT, prefix, value) : NULL;
}

bool event_names(const json_t *event, const char *path, const char *name)
{
    const char *text = dig_text(event, path);
    return text && g_ascii_strcasecmp(text, name) == 0;
}

bool event_names_another(const json_t *event, const char *path, const char *name)
{
    return dig_text(event, path) && !event_names(event, path, name);
}

bool event_may_hold_command(const char *comment)
{
    return comment && strcasestr(comment, "/tare");
}

bool event_is_on_branch(const json_t *event, const char *path)
{
    const char *ref = dig_text(event, path);
    return ref && g_str_has_prefix(ref, "refs/heads/");
}
