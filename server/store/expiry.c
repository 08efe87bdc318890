#include "server/store/expiry.h"

#include "server/store/query.h"

gint64 store_find_revision_to_expire(Transaction *transaction, gint64 ended_before)
{
    return query_integer(transaction,
                         SQL("SELECT id FROM revisions WHERE expired_at IS NULL AND ended_at < $1"
                             " ORDER BY ended_at LIMIT 1",
                             AT(ended_before)));
}

void store_expire_revision(Transaction *transaction, gint64 id, const json_t *report)
{
    if (!query_run(transaction,
                   SQL("UPDATE revisions SET expired_at = $2 WHERE id = $1 AND expired_at IS NULL",
                       INTEGER(id), NOW)))
        return;

    query_run(transaction, SQL("DELETE FROM log_chunks WHERE revision_id = $1", INTEGER(id)));
    if (report)
        query_run(transaction, SQL("UPDATE reports SET document = $2 WHERE revision_id = $1",
                                   INTEGER(id), JSON(report)));
}
