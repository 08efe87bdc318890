#include "server/store/sessions.h"

#include "server/store/query.h"
#include "server/support/secrets.h"

#define LINK_SECONDS (60 * 60)

char *store_add_session(Transaction *transaction, gint64 token_id)
{
    char *secret = secret_random(32);
    g_autofree char *hash = secret_hash(secret);

    query_run(transaction, SQL("DELETE FROM sessions WHERE expires_at < $1", NOW));
    query_run(transaction,
              SQL("INSERT INTO sessions (hash, token_id, expires_at) VALUES ($1, $2, $3)",
                  TEXT(hash), INTEGER(token_id), FROM_NOW(SESSION_SECONDS)));
    return secret;
}

bool store_find_session(Transaction *transaction, const char *secret, Token *token)
{
    g_autofree char *hash = secret_hash(secret);
    gint64 id = query_integer(
        transaction,
        SQL("SELECT token_id FROM sessions WHERE hash = $1 AND expires_at > $2", TEXT(hash), NOW));

    return id && store_find_token_by_id(transaction, id, token, NULL);
}

void store_end_session(Transaction *transaction, const char *secret)
{
    g_autofree char *hash = secret_hash(secret);
    query_run(transaction, SQL("DELETE FROM sessions WHERE hash = $1", TEXT(hash)));
}

void store_add_sign_in_link(Transaction *transaction, const char *code)
{
    g_autofree char *hash = secret_hash(code);

    query_run(transaction, SQL("DELETE FROM sign_in_links WHERE expires_at < $1", NOW));
    query_run(transaction, SQL("INSERT INTO sign_in_links (hash, expires_at) VALUES ($1, $2)",
                               TEXT(hash), FROM_NOW(LINK_SECONDS)));
}

bool store_use_sign_in_link(Transaction *transaction, const char *code)
{
    g_autofree char *hash = secret_hash(code);
    return query_run(
        transaction,
        SQL("DELETE FROM sign_in_links WHERE hash = $1 AND expires_at > $2", TEXT(hash), NOW));
}
