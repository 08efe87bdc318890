/* tokens.h - who may do what. Only a token's hash is stored. */
#pragma once

#include "server/store/database.h"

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

/* Returns the secret, which cannot be had again. */
char *store_add_token(Transaction *transaction, Role role, gint64 project_id);

/* A new secret for the built-in workers of that server. The token stays the same one, so it still
 * tells which jobs they held. */
char *store_renew_built_in_token(Transaction *transaction, const char *server);

bool store_find_token(Transaction *transaction, const char *secret, Token *token);

/* Whether there is any but those of built-in workers. */
bool store_has_tokens(Transaction *transaction);
