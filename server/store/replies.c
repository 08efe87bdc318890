#include "server/store/replies.h"

#include "server/store/query.h"

#define KEPT_SECONDS (24 * 60 * 60)

json_t *store_claim_key(Transaction *transaction, gint64 token_id, const char *key,
                        const char *fingerprint)
{
    if (query_run(transaction, SQL("INSERT INTO replies (token_id, key, fingerprint, created_at)"
                                   " VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                                   INTEGER(token_id), TEXT(key), TEXT(fingerprint), NOW)))
        return NULL;

    return query_row(transaction,
                     SQL("SELECT fingerprint, reply FROM replies WHERE token_id = $1 AND key = $2",
                         INTEGER(token_id), TEXT(key)));
}

void store_keep_reply(Transaction *transaction, gint64 token_id, const char *key, const char *reply)
{
    query_run(transaction, SQL("UPDATE replies SET reply = $3 WHERE token_id = $1 AND key = $2",
                               INTEGER(token_id), TEXT(key), TEXT(reply)));
}

void store_forget_old_replies(Transaction *transaction)
{
    query_run(transaction,
              SQL("DELETE FROM replies WHERE created_at < $1", FROM_NOW(-KEPT_SECONDS)));
}
