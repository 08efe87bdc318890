/* sessions.h - browsers that are signed in, and the links that sign one in. Only hashes are stored.
 */
#pragma once

#include "server/store/tokens.h"

#define SESSION_SECONDS (30 * 24 * 60 * 60)

/* Returns the secret for the cookie. */
char *store_add_session(Transaction *transaction, gint64 token_id);

/* False if the session has ended, or its token has. */
bool store_find_session(Transaction *transaction, const char *secret, Token *token);

void store_end_session(Transaction *transaction, const char *secret);

/* The link works for an hour. */
void store_add_sign_in_link(Transaction *transaction, const char *code);

/* True at most once for each link. */
bool store_use_sign_in_link(Transaction *transaction, const char *code);
