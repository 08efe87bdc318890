#include "server/http/request.h"

void request_init(Request *request, const Service *service, const char *method, const char *path)
{
    *request = (Request){
        .service = service,
        .method = method,
        .path = path,
        .token.role = ROLE_NOBODY,
        .query_text = g_string_new(NULL),
        .query = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .captures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
}

void request_clear(Request *request)
{
    g_string_free(request->query_text, TRUE);
    g_clear_pointer(&request->body, g_bytes_unref);
    g_hash_table_unref(request->query);
    g_hash_table_unref(request->captures);
    json_decref(request->json);
}

char *request_decode(const char *encoded, GError **error)
{
    g_autofree char *text = g_uri_unescape_string(encoded, NULL);
    if (text && g_utf8_validate(text, -1, NULL))
        return g_steal_pointer(&text);

    g_set_error(error, HTTP_ERROR, 400, "the URL is not percent-encoded UTF-8 text");
    return NULL;
}

bool request_add_parameter(Request *request, const char *name, const char *value, GError **error)
{
    if (!*name && !value)
        return true;
    g_string_append_printf(request->query_text, "%s=%s&", name, value ? value : "");

    g_autofree char *key = request_decode(name, error);
    g_autofree char *text = key ? request_decode(value ? value : "", error) : NULL;
    if (!text)
        return false;

    if (g_hash_table_contains(request->query, key)) {
        g_set_error(error, HTTP_ERROR, 400, "the parameter '%s' is given twice", key);
        return false;
    }
    return g_hash_table_insert(request->query, g_steal_pointer(&key), g_steal_pointer(&text));
}

const char *request_header(const Request *request, const char *name)
{
    return request->headers.find(request->headers.source, name);
}

const char *request_parameter(const Request *request, const char *name)
{
    return g_hash_table_lookup(request->query, name);
}

const char *request_capture(const Request *request, const char *name)
{
    return g_hash_table_lookup(request->captures, name);
}

bool request_choice(const Request *request, const char *name, const char *const *choices,
                    const char **value, GError **error)
{
    *value = request_parameter(request, name);
    if (!*value || g_strv_contains(choices, *value))
        return true;

    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_set_error(error, HTTP_ERROR, 400, "'%s' must be one of %s", name, list);
    return false;
}

bool request_integer(const Request *request, const char *name, gint64 least, gint64 *value,
                     GError **error)
{
    const char *text = request_parameter(request, name);
    if (!text || g_ascii_string_to_signed(text, 10, least, G_MAXINT64, value, NULL))
        return true;

    g_set_error(error, HTTP_ERROR, 400,
                "'%s' must be a whole number from %" G_GINT64_FORMAT " on, not '%s'", name, least,
                text);
    return false;
}
