#include "server/http/idempotency.h"

#include "server/http/routes.h"
#include "server/store/replies.h"

#include <string.h>

#define MAX_KEY_LENGTH 255

static char *fingerprint_of(const Request *request)
{
    g_autofree char *url = g_strconcat(request->path, "?", request->query_text->str, NULL);
    return vault_fingerprint(request->service->vault, url, request->body);
}

static Reply *replay(const json_t *kept, const char *fingerprint, GError **error)
{
    if (g_strcmp0(json_get_text(kept, "fingerprint"), fingerprint) != 0)
        return fail_null(error, ERROR_INVALID,
                         "this Idempotency-Key was already used for a different request");

    Reply *reply =
        reply_json(json_get_integer(kept, "status"), json_incref(json_object_get(kept, "body")));
    reply->location = g_strdup(json_get_text(kept, "location"));
    return reply;
}

static void keep(const Request *request, const char *key, const char *fingerprint,
                 const Reply *reply)
{
    json_t *body = json_parse_bytes(reply->body, NULL);
    g_autoptr(json_t) kept =
        json_pack("{s:s, s:i, s:s?, s:o?}", "fingerprint", fingerprint, "status", reply->status,
                  "location", reply->location, "body", body);

    store_keep_reply(request->transaction, request->token.id, key, kept);
}

Reply *idempotency_handle(Request *request, GError **error)
{
    const char *key = request_header(request, "Idempotency-Key");
    if (!key || !request->token.id || !g_str_equal(request->method, "POST"))
        return request->route->handle(request, error);

    if (!*key || strlen(key) > MAX_KEY_LENGTH || !g_str_is_ascii(key)) {
        g_set_error(error, HTTP_ERROR, 400, "an Idempotency-Key is 1 to %d ASCII characters",
                    MAX_KEY_LENGTH);
        return NULL;
    }

    g_autofree char *fingerprint = fingerprint_of(request);
    g_autoptr(json_t) kept = store_find_reply(request->transaction, request->token.id, key);
    if (kept)
        return replay(kept, fingerprint, error);

    Reply *reply = request->route->handle(request, error);
    if (reply)
        keep(request, key, fingerprint, reply);
    return reply;
}
