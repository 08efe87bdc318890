#include "server/store/tokens.h"

#include "core/moment.h"
#include "server/store/query.h"
#include "server/support/secrets.h"

#define SELECT_RIGHTS "SELECT id, role, project_id, expires_at, revoked_at FROM tokens"

#define SELECT_TOKENS                                                                              \
    "SELECT tokens.id, tokens.name, role, projects.name AS project, tokens.created_at, expires_at" \
    " FROM tokens LEFT JOIN projects ON projects.id = project_id"

#define IN_REACH "server IS NULL AND (project_id = $1 OR $1 = 0)"

static const struct {
    Role role;
    const char *name;
} roles[] = {
    { ROLE_ADMIN, "admin" },
    { ROLE_SUBMITTER, "submitter" },
    { ROLE_WORKER, "worker" },
    { ROLE_READER, "reader" },
};

bool role_parse(const char *name, Role *role, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        if (g_strcmp0(name, roles[i].name) == 0) {
            *role = roles[i].role;
            return true;
        }
    }
    return fail(error, ERROR_INVALID, "role must be admin, submitter, worker or reader");
}

const char *role_name(Role role)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].role == role)
            return roles[i].name;
    return "nobody";
}

static char *issue(Transaction *transaction, Token *token, const char *name, const char *server)
{
    g_autofree char *random = secret_random(32);
    char *secret = g_strconcat("tare_", random, NULL);
    g_autofree char *hash = secret_hash(secret);

    token->id = query_integer(
        transaction, SQL("INSERT INTO tokens (hash, role, project_id, name, server, created_at)"
                         " VALUES ($1, $2, NULLIF($3, 0), $4, $5, $6)"
                         " ON CONFLICT (server) DO UPDATE SET hash = excluded.hash RETURNING id",
                         TEXT(hash), TEXT(role_name(token->role)), INTEGER(token->project_id),
                         TEXT(name), TEXT(server), NOW));
    return secret;
}

char *store_add_token(Transaction *transaction, Token *token, const char *name, gint64 expiry)
{
    char *secret = issue(transaction, token, name, NULL);
    if (expiry)
        query_run(transaction, SQL("UPDATE tokens SET expires_at = $2 WHERE id = $1",
                                   INTEGER(token->id), AT(expiry)));
    return secret;
}

char *store_renew_built_in_token(Transaction *transaction, const char *server)
{
    return issue(transaction, &(Token){ .role = ROLE_WORKER }, NULL, server);
}

static bool find(Transaction *transaction, Query query, Token *token, GError **error)
{
    g_autoptr(json_t) row = query_row(transaction, query);
    const char *expiry = json_get_text(row, "expires_at");

    Role role;
    if (!role_parse(json_get_text(row, "role"), &role, NULL))
        return fail(error, ERROR_UNAUTHORIZED, "this server does not know the token");
    if (json_get_text(row, "revoked_at"))
        return fail(error, ERROR_UNAUTHORIZED, "the token was revoked");
    if (expiry && moment_parse(expiry) <= g_get_real_time())
        return fail(error, ERROR_UNAUTHORIZED, "the token expired at %s", expiry);

    *token = (Token){ json_get_integer(row, "id"), role, json_get_integer(row, "project_id") };
    return true;
}

bool store_find_token(Transaction *transaction, const char *secret, Token *token, GError **error)
{
    g_autofree char *hash = secret_hash(secret);
    return find(transaction, SQL(SELECT_RIGHTS " WHERE hash = $1", TEXT(hash)), token, error);
}

bool store_find_token_by_id(Transaction *transaction, gint64 id, Token *token, GError **error)
{
    return find(transaction, SQL(SELECT_RIGHTS " WHERE id = $1", INTEGER(id)), token, error);
}

char *store_token_name(Transaction *transaction, gint64 id)
{
    return query_text(transaction, SQL("SELECT COALESCE(name, role || ' token ' || id)"
                                       " FROM tokens WHERE id = $1",
                                       INTEGER(id)));
}

json_t *store_read_token(Transaction *transaction, gint64 id)
{
    return query_row(transaction, SQL(SELECT_TOKENS " WHERE tokens.id = $1", INTEGER(id)));
}

json_t *store_list_tokens(Transaction *transaction, gint64 project_id, Page page)
{
    return query_rows(transaction,
                      SQL(SELECT_TOKENS " WHERE " IN_REACH " AND revoked_at IS NULL"
                                        " AND tokens.id < $2 ORDER BY tokens.id DESC LIMIT $3",
                          INTEGER(project_id), INTEGER(page.before), INTEGER(page.limit)));
}

bool store_revoke_token(Transaction *transaction, gint64 project_id, gint64 id)
{
    return query_run(transaction, SQL("UPDATE tokens SET revoked_at = COALESCE(revoked_at, $3)"
                                      " WHERE " IN_REACH " AND id = $2",
                                      INTEGER(project_id), INTEGER(id), NOW));
}

bool store_has_tokens(Transaction *transaction)
{
    return query_integer(transaction,
                         SQL("SELECT id FROM tokens WHERE server IS NULL AND revoked_at IS NULL"
                             " AND (expires_at IS NULL OR expires_at > $1) LIMIT 1",
                             NOW));
}
