/* tokens.h - who may do what. Only a token's hash is stored. */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

typedef enum {
    ROLE_NOBODY = 1 << 0, /* A request without a token. */
    ROLE_READER = 1 << 1,
    ROLE_SUBMITTER = 1 << 2,
    ROLE_WORKER = 1 << 3,
    ROLE_ADMIN = 1 << 4,
} Role;

typedef struct {
    gint64 id;
    Role role;
    gint64 project_id; /* 0: every project. */
} Token;

bool role_parse(const char *name, Role *role, GError **error);
const char *role_name(Role role);

/* Sets the token's id, and returns its secret, which cannot be had again. `name` may be NULL.
 * `expiry` is as g_get_real_time gives it, or 0 for never. */
char *store_add_token(Transaction *transaction, Token *token, const char *name, gint64 expiry);

/* A new secret for the built-in workers of that server. The token stays the same one, so it still
 * tells which jobs they held. */
char *store_renew_built_in_token(Transaction *transaction, const char *server);

/* These fail with ERROR_UNAUTHORIZED, saying if the token has expired or was revoked. */
bool store_find_token(Transaction *transaction, const char *secret, Token *token, GError **error);
bool store_find_token_by_id(Transaction *transaction, gint64 id, Token *token, GError **error);

/* What to call whoever used it: its name, else its role and id. */
char *store_token_name(Transaction *transaction, gint64 id);

/* As the API shows them. */
json_t *store_read_token(Transaction *transaction, gint64 id);

/* The next two pass over built-in workers' tokens, and with a `project_id` over all but that
 * project's. A list leaves out what was revoked. */
json_t *store_list_tokens(Transaction *transaction, gint64 project_id, Page page);
bool store_revoke_token(Transaction *transaction, gint64 project_id, gint64 id);

/* Whether there is any that works, but those of built-in workers. */
bool store_has_tokens(Transaction *transaction);
