/* replies.h - what was answered to requests with an Idempotency-Key, for each token. */
#pragma once

#include "server/store/database.h"

/* A reply is {fingerprint, status, location, body}. The fingerprint is the request's. */
void store_keep_reply(Transaction *transaction, gint64 token_id, const char *key,
                      const json_t *reply);
json_t *store_find_reply(Transaction *transaction, gint64 token_id, const char *key);

void store_forget_old_replies(Transaction *transaction);
