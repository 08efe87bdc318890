/* sessions.c - sign a browser in and out. */
#include "server/store/sessions.h"
#include "core/fields.h"
#include "server/api/handlers.h"
#include "server/http/cookie.h"

static Reply *describe(Transaction *transaction, gint64 token_id)
{
    g_autoptr(json_t) token = token_id ? store_read_token(transaction, token_id) : NULL;

    return reply_json(200, json_pack("{s:s?, s:s?, s:s?}", "role", json_get_text(token, "role"),
                                     "project", json_get_text(token, "project"), "name",
                                     json_get_text(token, "name")));
}

Reply *session_show(Request *request, GError **error G_GNUC_UNUSED)
{
    return describe(request->transaction, request->token.id);
}

/* The token is there to be listed and revoked. Nobody learns its secret. */
static bool use_link(Transaction *transaction, const char *code, Token *token, GError **error)
{
    if (!store_use_sign_in_link(transaction, code))
        return fail(error, ERROR_UNAUTHORIZED,
                    "the link was used already, or is over an hour old; sign in with a token from "
                    "'tare token create'");

    *token = (Token){ .role = ROLE_ADMIN };
    g_free(store_add_token(transaction, token, "sign-in link",
                           g_get_real_time() + SESSION_SECONDS * G_TIME_SPAN_SECOND));
    return true;
}

static bool identify(const Request *request, Token *token, GError **error)
{
    static const Field fields[] = {
        { "token", check_string, OPTIONAL },
        { "code", check_string, OPTIONAL },
        { 0 },
    };
    if (!fields_check(request->json, fields, error))
        return false;
    if (json_object_size(request->json) != 1)
        return fail(error, ERROR_INVALID, "give either a 'token' or a link's 'code'");

    const char *code = json_get_text(request->json, "code");
    if (code)
        return use_link(request->transaction, code, token, error);

    g_autofree char *secret = g_strdup(json_get_text(request->json, "token"));
    return store_find_token(request->transaction, g_strstrip(secret), token, error);
}

static void end_current(const Request *request)
{
    g_autofree char *secret = cookie_read(request);
    if (secret)
        store_end_session(request->transaction, secret);
}

Reply *session_sign_in(Request *request, GError **error)
{
    Token token;
    if (!cookie_check_origin(request, error) || !identify(request, &token, error))
        return NULL;

    end_current(request);
    g_autofree char *secret = store_add_session(request->transaction, token.id);
    return cookie_set(describe(request->transaction, token.id), request, secret);
}

Reply *session_sign_out(Request *request, GError **error G_GNUC_UNUSED)
{
    end_current(request);
    return cookie_set(reply_empty(), request, NULL);
}
