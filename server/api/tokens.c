#include "server/api/tokens.h"

#include "core/fields.h"
#include "core/moment.h"
#include "server/api/handlers.h"
#include "server/api/paging.h"

#define MAX_DAYS 36500

static bool check_days(const json_t *value, GError **error)
{
    return (json_number_value(value) > 0 && json_number_value(value) <= MAX_DAYS) ||
           fail(error, ERROR_INVALID, "must be a number above 0, and at most %d", MAX_DAYS);
}

static bool check_future(const json_t *value, GError **error)
{
    return (json_is_string(value) && moment_parse(json_string_value(value)) > g_get_real_time()) ||
           fail(error, ERROR_INVALID, "must be a time to come, written as 2040-12-31T18:00:00Z");
}

static const Field fields[] = {
    { "role", check_string, REQUIRED },       { "name", check_line, NULLABLE },
    { "project", check_line, NULLABLE },      { "expires_in_days", check_days, NULLABLE },
    { "expires_at", check_future, NULLABLE }, { 0 },
};

/* Without a name, it is the caller's own scope. */
static bool narrow(Transaction *transaction, gint64 *scope, const char *project, GError **error)
{
    if (!project)
        return true;

    gint64 id = store_find_project(transaction, project).id;
    if (!id || (*scope && id != *scope))
        return fail(error, ERROR_NOT_FOUND, "unknown project '%s'", project);

    *scope = id;
    return true;
}

json_t *tokens_issue(Transaction *transaction, gint64 scope, const json_t *order, GError **error)
{
    Token token = { .project_id = scope };
    if (!fields_check(order, fields, error) ||
        !role_parse(json_get_text(order, "role"), &token.role, error) ||
        !narrow(transaction, &token.project_id, json_get_text(order, "project"), error))
        return NULL;

    const char *time = json_get_text(order, "expires_at");
    gint64 life = (gint64)(json_get_number(order, "expires_in_days") * G_TIME_SPAN_DAY);
    bool has_life = json_is_number(json_object_get(order, "expires_in_days"));
    if (time && has_life)
        return fail_null(error, ERROR_INVALID, "give either 'expires_in_days' or 'expires_at'");

    gint64 expiry = has_life ? g_get_real_time() + life : (time ? moment_parse(time) : 0);
    g_autofree char *secret =
        store_add_token(transaction, &token, json_get_text(order, "name"), expiry);

    json_t *issued = store_read_token(transaction, token.id);
    json_object_set_new(issued, "token", json_string(secret));
    return issued ? issued : fail_null(error, ERROR_FAILED, "the token was not stored");
}

json_t *tokens_list(Transaction *transaction, gint64 scope, const char *project, Page page,
                    GError **error)
{
    return narrow(transaction, &scope, project, error) ? store_list_tokens(transaction, scope, page)
                                                       : NULL;
}

bool tokens_revoke(Transaction *transaction, gint64 scope, const char *id, GError **error)
{
    gint64 number;
    if (!g_ascii_string_to_signed(id, 10, 1, G_MAXINT64, &number, NULL))
        return fail(error, ERROR_NOT_FOUND, "a token is revoked by its id, as the list shows it");

    return store_revoke_token(transaction, scope, number) ||
           fail(error, ERROR_NOT_FOUND, "unknown token %s", id);
}

Reply *token_add(Request *request, GError **error)
{
    json_t *token =
        tokens_issue(request->transaction, request->token.project_id, request->json, error);
    return token ? reply_json(201, token) : NULL;
}

Reply *token_list(Request *request, GError **error)
{
    Page page;
    if (!page_read(request, &page, error))
        return NULL;

    json_t *tokens = tokens_list(request->transaction, request->token.project_id,
                                 request_parameter(request, "project"), page, error);
    return tokens ? page_reply(page, "tokens", tokens) : NULL;
}

Reply *token_remove(Request *request, GError **error)
{
    const char *id = request_capture(request, "token");
    return tokens_revoke(request->transaction, request->token.project_id, id, error) ? reply_empty()
                                                                                     : NULL;
}
