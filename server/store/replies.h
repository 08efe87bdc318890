/* replies.h - what was answered to requests with an Idempotency-Key, for each token. */
#pragma once

#include "server/store/database.h"

/* NULL if the key is new, and now this transaction's. Else the {fingerprint, reply} of the request
 * that had it first, for whose end it waits. */
json_t *store_claim_key(Transaction *transaction, gint64 token_id, const char *key,
                        const char *fingerprint);

void store_keep_reply(Transaction *transaction, gint64 token_id, const char *key,
                      const char *reply);

void store_forget_old_replies(Transaction *transaction);
