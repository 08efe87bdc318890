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

static Reply *replay(const Request *request, const json_t *first, const char *fingerprint,
                     GError **error)
{
    if (g_strcmp0(json_get_text(first, "fingerprint"), fingerprint) != 0)
        return fail_null(error, ERROR_INVALID,
                         "this Idempotency-Key was already used for a different request");

    g_autoptr(json_t) kept =
        vault_unseal_json(request->service->vault, json_get_text(first, "reply"));
    if (!kept)
        return fail_null(error, ERROR_FAILED, "the stored reply is damaged");

    const char *body = json_get_text(kept, "body");
    Reply *reply = reply_text(*body ? JSON_TYPE : NULL, g_strdup(body));
    reply->status = json_get_integer(kept, "status");
    reply->location = g_strdup(json_get_text(kept, "location"));
    return reply_with(reply, "Idempotent-Replayed", "true");
}

static void keep(const Request *request, const char *key, const Reply *reply)
{
    size_t size;
    const char *body = g_bytes_get_data(reply->body, &size);
    g_autoptr(json_t) kept = json_pack("{s:i, s:s?, s:s%}", "status", reply->status, "location",
                                       reply->location, "body", size ? body : "", size);

    g_autofree char *sealed = vault_seal_json(request->service->vault, kept);
    store_keep_reply(request->transaction, request->token.id, key, sealed);
}

Reply *idempotency_handle(Request *request, GError **error)
{
    const char *key = request_header(request, "Idempotency-Key");
    if (!key || (request->route->roles & ROLE_NOBODY) || !g_str_equal(request->method, "POST"))
        return request->route->handle(request, error);

    if (!*key || strlen(key) > MAX_KEY_LENGTH || !g_str_is_ascii(key)) {
        g_set_error(error, HTTP_ERROR, 400, "an Idempotency-Key is 1 to %d ASCII characters",
                    MAX_KEY_LENGTH);
        return NULL;
    }

    g_autofree char *fingerprint = fingerprint_of(request);
    g_autoptr(json_t) first =
        store_claim_key(request->transaction, request->token.id, key, fingerprint);
    if (first)
        return replay(request, first, fingerprint, error);

    Reply *reply = request->route->handle(request, error);
    if (reply)
        keep(request, key, reply);
    return reply;
}
