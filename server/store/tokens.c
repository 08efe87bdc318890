#include "server/store/tokens.h"

#include "server/secrets.h"
#include "server/store/query.h"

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
    return fail(error, ERROR_INVALID, "--role must be admin, submitter, worker or reader");
}

const char *role_name(Role role)
{
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (roles[i].role == role)
            return roles[i].name;
    return "nobody";
}

static char *issue(Transaction *transaction, Role role, gint64 project_id, const char *server)
{
    g_autofree char *random = secret_random(32);
    char *secret = g_strconcat("tare_", random, NULL);
    g_autofree char *hash = secret_hash(secret);

    query_run(transaction,
              SQL("INSERT INTO tokens (hash, role, project_id, server, created_at)"
                  " VALUES ($1, $2, NULLIF($3, 0), $4, $5)"
                  " ON CONFLICT (server) DO UPDATE SET hash = excluded.hash",
                  TEXT(hash), TEXT(role_name(role)), INTEGER(project_id), TEXT(server), NOW));
    return secret;
}

char *store_add_token(Transaction *transaction, Role role, gint64 project_id)
{
    return issue(transaction, role, project_id, NULL);
}

char *store_renew_built_in_token(Transaction *transaction, const char *server)
{
    return issue(transaction, ROLE_WORKER, 0, server);
}

bool store_find_token(Transaction *transaction, const char *secret, Token *token)
{
    g_autofree char *hash = secret_hash(secret);
    g_autoptr(json_t) row = query_row(
        transaction, SQL("SELECT id, role, project_id FROM tokens WHERE hash = $1", TEXT(hash)));

    token->id = json_get_integer(row, "id");
    token->project_id = json_get_integer(row, "project_id");
    return row && role_parse(json_get_text(row, "role"), &token->role, NULL);
}

bool store_has_tokens(Transaction *transaction)
{
    return query_integer(transaction, SQL("SELECT id FROM tokens WHERE server IS NULL LIMIT 1"));
}
