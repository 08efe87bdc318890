#include "server/http/reply.h"

#include "core/protocol.h"

#include <microhttpd.h>
#include <string.h>

G_DEFINE_QUARK(tare_http_error, http_error)

Reply *reply_bytes(const char *type, GBytes *body)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){ .status = 200, .type = type, .body = body };
    return reply;
}

Reply *reply_text(const char *type, char *body)
{
    return reply_bytes(type, g_bytes_new_take(body, body ? strlen(body) : 0));
}

Reply *reply_json(unsigned status, json_t *body)
{
    Reply *reply = reply_text(JSON_TYPE, json_print(body));
    reply->status = status;
    json_decref(body);
    return reply;
}

Reply *reply_static(const char *type, const char *data, size_t size)
{
    Reply *reply = reply_bytes(type, g_bytes_new_static(data, size));
    reply->is_static = true;
    return reply;
}

Reply *reply_empty(void)
{
    Reply *reply = reply_text(NULL, NULL);
    reply->status = 204;
    return reply;
}

Reply *reply_problem(const GError *error)
{
    int status = error->domain == HTTP_ERROR ? error->code : status_of_error(error_kind(error));

    Reply *reply =
        reply_json(status, json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                                     MHD_get_reason_phrase_for(status), "status", status, "detail",
                                     json_text(error->message)));
    reply->type = "application/problem+json";
    return reply;
}

Reply *reply_with(Reply *reply, const char *name, const char *value)
{
    if (!reply->headers)
        reply->headers = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(reply->headers, g_strdup(name));
    g_ptr_array_add(reply->headers, g_strdup(value));
    return reply;
}

Reply *reply_at(Reply *reply, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    reply->location = g_strconcat(API_PREFIX, path, NULL);
    return reply;
}

Reply *reply_for_now(Reply *reply, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reply->topic = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return reply;
}

void reply_free(Reply *reply)
{
    g_clear_pointer(&reply->body, g_bytes_unref);
    g_free(reply->location);
    g_clear_pointer(&reply->headers, g_ptr_array_unref);
    g_free(reply->topic);
    g_free(reply);
}
