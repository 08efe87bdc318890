#include "server/store/outbox.h"

#include "server/store/query.h"

#define KEPT_SECONDS (7 * 24 * 3600)

/* Changing the row keeps a courier from claiming it before this transaction's news can be read. */
static bool merge(Transaction *transaction, const Message *message)
{
    return query_run(transaction,
                     SQL("UPDATE outbox SET due_at = $4 WHERE lane = $1 AND kind = $2"
                         " AND subject = $3 AND ended_at IS NULL"
                         " AND state = 'waiting'",
                         TEXT(message->lane), TEXT(message->kind), TEXT(message->subject), NOW));
}

void outbox_add(Transaction *transaction, const Message *message)
{
    transaction_announce(transaction, TOPIC_OUTBOX);
    if (message->merges && merge(transaction, message))
        return;

    query_run(transaction, SQL("INSERT INTO lanes (name, free_at) VALUES ($1, $2)"
                               " ON CONFLICT (name) DO NOTHING",
                               TEXT(message->lane), NOW));
    query_run(
        transaction,
        SQL("INSERT INTO outbox (project_id, lane, kind, subject, payload, created_at, due_at)"
            " VALUES ($1, $2, $3, $4, $5, $6, $6)",
            INTEGER(message->project_id), TEXT(message->lane), TEXT(message->kind),
            TEXT(message->subject), JSON(message->payload), NOW));
}

json_t *outbox_claim(Transaction *transaction, const char *holder, int seconds)
{
    g_autofree char *lane = query_text(
        transaction,
        SQL("UPDATE lanes SET holder = $1, free_at = $2 WHERE free_at <= $3 AND name ="
            " (SELECT lane FROM outbox JOIN lanes ON name = lane WHERE ended_at IS NULL"
            "  AND due_at <= $3 AND free_at <= $3 ORDER BY due_at LIMIT 1) RETURNING name",
            TEXT(holder), FROM_NOW(seconds), NOW));
    if (!lane)
        return NULL;

    /* In a free lane, one that is still being sent was lost with its server. */
    gint64 id = query_integer(
        transaction, SQL("UPDATE outbox SET state = 'sending', attempts = attempts + 1 WHERE id ="
                         " (SELECT id FROM outbox WHERE lane = $1 AND ended_at IS NULL"
                         "  AND due_at <= $2 ORDER BY id LIMIT 1) RETURNING id",
                         TEXT(lane), NOW));
    if (!id)
        outbox_release(transaction, holder, lane, 0);

    return query_row(transaction,
                     SQL("SELECT id, project_id, lane, kind, subject, payload, attempts, created_at"
                         " FROM outbox WHERE id = $1",
                         INTEGER(id)));
}

void outbox_renew(Transaction *transaction, const char *holder, const char *lane, int seconds)
{
    query_run(transaction, SQL("UPDATE lanes SET free_at = $3 WHERE name = $2 AND holder = $1",
                               TEXT(holder), TEXT(lane), FROM_NOW(seconds)));
}

bool outbox_release(Transaction *transaction, const char *holder, const char *lane, int pause)
{
    return query_run(transaction, SQL("UPDATE lanes SET holder = NULL, free_at = $3"
                                      " WHERE name = $2 AND holder = $1",
                                      TEXT(holder), TEXT(lane), FROM_NOW(pause)));
}

void outbox_end(Transaction *transaction, gint64 id, const char *error)
{
    query_run(transaction,
              SQL("UPDATE outbox SET state = $2, error = $3, ended_at = $4,"
                  " payload = CASE WHEN $2 = 'failed' THEN payload END WHERE id = $1",
                  INTEGER(id), TEXT(error ? "failed" : "delivered"), TEXT(error), NOW));
}

void outbox_postpone(Transaction *transaction, gint64 id, int seconds, const char *error)
{
    query_run(transaction, SQL("UPDATE outbox SET state = 'waiting', due_at = $2, error = $3,"
                               " attempts = CASE WHEN $4 THEN attempts ELSE 0 END WHERE id = $1",
                               INTEGER(id), FROM_NOW(seconds), TEXT(error), FLAG(error != NULL)));
}

bool outbox_has_twin(Transaction *transaction, gint64 id)
{
    return query_integer(transaction,
                         SQL("SELECT twin.id FROM outbox AS own JOIN outbox AS twin"
                             " USING (lane, kind, subject) WHERE own.id = $1 AND twin.id <> $1"
                             " AND twin.ended_at IS NULL",
                             INTEGER(id)));
}

void outbox_hurry(Transaction *transaction, const char *lane)
{
    query_run(transaction, SQL("UPDATE outbox SET state = 'waiting', due_at = $2, ended_at = NULL"
                               " WHERE lane = $1 AND state IN ('waiting', 'failed')",
                               TEXT(lane), NOW));
    transaction_announce(transaction, TOPIC_OUTBOX);
}

void outbox_forget_old(Transaction *transaction)
{
    query_run(transaction, SQL("DELETE FROM outbox WHERE ended_at < $1", FROM_NOW(-KEPT_SECONDS)));
}

#define LIST(condition)                                                                  \
    SQL("SELECT id, kind, subject, state, attempts, error, created_at, due_at, ended_at" \
        " FROM outbox WHERE project_id = $1 AND id < $3 AND " condition                  \
        " ORDER BY id DESC LIMIT $4",                                                    \
        INTEGER(project_id), TEXT(state), INTEGER(page.before), INTEGER(page.limit))

/* Nearly all are delivered, so the others have an index of their own. */
json_t *outbox_list(Transaction *transaction, gint64 project_id, const char *state, Page page)
{
    if (!state || g_str_equal(state, "delivered"))
        return query_rows(transaction, LIST("state = COALESCE($2, state)"));

    return query_rows(transaction,
                      LIST("state <> 'delivered'"
                           " AND (state = $2 OR ($2 = 'troubled' AND error IS NOT NULL))"));
}
