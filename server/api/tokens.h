/* tokens.h - make, list and revoke tokens, for the API and for those who hold the database.
 *
 * `scope` is the project that the caller is confined to, or 0.
 */
#pragma once

#include "server/store/tokens.h"

/* `order` is the body of POST /tokens. Returns the token with its secret. */
json_t *tokens_issue(Transaction *transaction, gint64 scope, const json_t *order, GError **error);

/* Those of one project, or of all if `project` is NULL. */
json_t *tokens_list(Transaction *transaction, gint64 scope, const char *project, Page page,
                    GError **error);

bool tokens_revoke(Transaction *transaction, gint64 scope, const char *id, GError **error);
