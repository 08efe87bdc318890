#include "server/store/replies.h"

#include "server/store/query.h"

#define KEPT_SECONDS (24 * 60 * 60)

void store_keep_reply(Transaction *transaction, gint64 token_id, const char *key,
                      const json_t *reply)
{
    query_run(transaction,
              SQL("INSERT INTO replies (token_id, key, fingerprint, status, location, body,"
                  " created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)",
                  INTEGER(token_id), TEXT(key), TEXT(json_get_text(reply, "fingerprint")),
                  INTEGER(json_get_integer(reply, "status")),
                  TEXT(json_get_text(reply, "location")), JSON(json_object_get(reply, "body")),
                  NOW));
}

json_t *store_find_reply(Transaction *transaction, gint64 token_id, const char *key)
{
    return query_row(transaction, SQL("SELECT fingerprint, status, location, body FROM replies"
                                      " WHERE token_id = $1 AND key = $2",
                                      INTEGER(token_id), TEXT(key)));
}

void store_forget_old_replies(Transaction *transaction)
{
    query_run(transaction,
              SQL("DELETE FROM replies WHERE created_at < $1", FROM_NOW(-KEPT_SECONDS)));
}
