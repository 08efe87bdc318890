#include "server/store/logs.h"

#include "server/store/query.h"

#include <string.h>

#define MAX_LOG_SIZE (16 << 20)
#define FULL_NOTICE "[the log has reached its limit of 16 MiB]\n"

/* So that a log of empty chunks has a limit too. */
#define CHUNK_OVERHEAD 256

bool store_add_log_chunk(Transaction *transaction, gint64 revision_id, const char *name,
                         const char *step, const char *text)
{
    g_autoptr(json_t) last =
        query_row(transaction, SQL("SELECT number, total FROM log_chunks WHERE revision_id = $1"
                                   " ORDER BY number DESC LIMIT 1",
                                   INTEGER(revision_id)));
    gint64 total = json_get_integer(last, "total");
    if (total > MAX_LOG_SIZE)
        return false;

    total += (gint64)strlen(text) + CHUNK_OVERHEAD;
    query_run(transaction,
              SQL("INSERT INTO log_chunks (revision_id, number, name, total, step, text)"
                  " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (revision_id, name) DO NOTHING",
                  INTEGER(revision_id), INTEGER(json_get_integer(last, "number") + 1), TEXT(name),
                  INTEGER(total), TEXT(step), TEXT(total > MAX_LOG_SIZE ? FULL_NOTICE : text)));
    transaction_announce(transaction, TOPIC_LOG, revision_id);
    return true;
}

json_t *store_list_log_chunks(Transaction *transaction, gint64 revision_id, gint64 after,
                              gint64 limit)
{
    return query_rows(transaction,
                      SQL("SELECT number, step, text FROM log_chunks"
                          " WHERE revision_id = $1 AND number > $2 ORDER BY number LIMIT $3",
                          INTEGER(revision_id), INTEGER(after), INTEGER(limit)));
}

LogState store_read_log_state(Transaction *transaction, gint64 revision_id)
{
    g_autoptr(json_t) row =
        query_row(transaction, SQL("SELECT ended_at, expired_at FROM revisions WHERE id = $1",
                                   INTEGER(revision_id)));
    return (LogState){ json_get_text(row, "ended_at"), json_get_text(row, "expired_at") };
}
