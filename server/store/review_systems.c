#include "server/store/review_systems.h"

#include "server/store/outbox.h"
#include "server/store/query.h"
#include "server/support/secrets.h"

#define LANE "review system %" G_GINT64_FORMAT
#define KEY_PATTERN "\\AD?[1-9][0-9]{0,14}\\z"

json_t *store_read_review_system(Transaction *transaction, gint64 project_id)
{
    return query_row(transaction, SQL("SELECT name, stamp, settings, secrets, memory, checked,"
                                      " polled_at FROM review_systems"
                                      " JOIN projects ON id = project_id WHERE project_id = $1",
                                      INTEGER(project_id)));
}

void store_set_review_system(Transaction *transaction, gint64 project_id, const json_t *settings,
                             const char *secrets)
{
    g_autofree char *stamp = secret_random(8);
    query_send(transaction,
               SQL("INSERT INTO review_systems (project_id, stamp, settings, secrets, polled_at)"
                   " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (project_id) DO UPDATE"
                   " SET stamp = $2, settings = $3, secrets = $4, memory = NULL, checked = NULL",
                   INTEGER(project_id), TEXT(stamp), JSON(settings), TEXT(secrets),
                   INTEGER(g_get_real_time() / G_USEC_PER_SEC)));
}

void store_remove_review_system(Transaction *transaction, gint64 project_id)
{
    query_send(transaction,
               SQL("DELETE FROM review_systems WHERE project_id = $1", INTEGER(project_id)));
    query_send(transaction, SQL("DELETE FROM threads WHERE project_id = $1", INTEGER(project_id)));

    /* Another repository's review 12 is not this one. */
    g_autofree char *lane = g_strdup_printf(LANE, project_id);
    query_send(transaction, SQL("DELETE FROM outbox WHERE lane = $1 AND kind <> 'farewell'"
                                " AND state IN ('waiting', 'failed')",
                                TEXT(lane)));
    query_send(transaction, SQL("UPDATE revisions SET receiver = NULL"
                                " WHERE project_id = $1 AND receiver IS NOT NULL",
                                INTEGER(project_id)));
    transaction_announce(transaction, TOPIC_CHECKED, project_id);
}

void store_update_review_system(Transaction *transaction, gint64 project_id, const json_t *row)
{
    const json_t *checked = json_object_get(row, "checked");
    query_send(transaction,
               SQL("UPDATE review_systems SET memory = $3, checked = $4, polled_at = $5"
                   " WHERE project_id = $1 AND stamp = $2",
                   INTEGER(project_id), TEXT(json_get_text(row, "stamp")),
                   TEXT(json_get_text(row, "memory")),
                   JSON(json_is_object(checked) ? checked : NULL),
                   INTEGER(json_get_integer(row, "polled_at"))));
    transaction_announce(transaction, TOPIC_CHECKED, project_id);
}

void store_message_review_system(Transaction *transaction, gint64 project_id, const char *kind,
                                 const char *review, const char *receiver)
{
    g_autofree char *lane = g_strdup_printf(LANE, project_id);
    g_autofree char *subject =
        review ? g_strjoin(" ", "review", review, receiver ? "at" : NULL, receiver, NULL)
               : g_strdup("the review system");
    g_autoptr(json_t) payload = json_pack("{s:s*, s:s*}", "review", review, "receiver", receiver);

    outbox_add(transaction, &(Message){ project_id, kind, lane, subject, payload, .merges = true });
}

void store_publish_revision(Transaction *transaction, gint64 id)
{
    g_autoptr(json_t) row = query_row(
        transaction, SQL("SELECT project_id, receiver, (SELECT key FROM reviews"
                         " WHERE reviews.id = review_id) AS review FROM revisions"
                         " JOIN review_systems USING (project_id) WHERE revisions.id = $1",
                         INTEGER(id)));
    const char *review = json_get_text(row, "review"), *receiver = json_get_text(row, "receiver");
    if (!review || !g_regex_match_simple(KEY_PATTERN, review, 0, 0))
        return;

    gint64 project_id = json_get_integer(row, "project_id");
    if (receiver)
        store_message_review_system(transaction, project_id, "status", review, receiver);
    store_message_review_system(transaction, project_id, "comment", review, NULL);
}

json_t *store_list_unsent_statuses(Transaction *transaction, gint64 project_id)
{
    g_autofree char *lane = g_strdup_printf(LANE, project_id);
    return query_rows(transaction, SQL("SELECT payload FROM outbox WHERE lane = $1"
                                       " AND kind = 'status' AND ended_at IS NULL",
                                       TEXT(lane)));
}

void store_add_farewell(Transaction *transaction, gint64 project_id, const json_t *payload)
{
    g_autofree char *lane = g_strdup_printf(LANE, project_id);
    outbox_add(transaction, &(Message){ project_id, "farewell", lane,
                                        "statuses under the former settings", .payload = payload });
}

void store_hurry_review_system(Transaction *transaction, gint64 project_id)
{
    g_autofree char *lane = g_strdup_printf(LANE, project_id);
    outbox_hurry(transaction, lane);
}

json_t *store_read_thread(Transaction *transaction, gint64 project_id, const char *review)
{
    g_autoptr(json_t) row = query_row(transaction, SQL("SELECT document FROM threads"
                                                       " WHERE project_id = $1 AND review = $2",
                                                       INTEGER(project_id), TEXT(review)));
    return row ? json_incref(json_object_get(row, "document")) : json_object();
}

void store_update_thread(Transaction *transaction, gint64 project_id, const char *review,
                         const json_t *changes)
{
    g_autoptr(json_t) thread = store_read_thread(transaction, project_id, review);
    json_object_update(thread, (json_t *)changes);

    query_send(transaction, SQL("INSERT INTO threads (project_id, review, document)"
                                " VALUES ($1, $2, $3)"
                                " ON CONFLICT (project_id, review) DO UPDATE SET document = $3",
                                INTEGER(project_id), TEXT(review), JSON(thread)));
}

bool store_check_head(Transaction *transaction, gint64 project_id, const char *review,
                      const char *commit, GError **error)
{
    g_autoptr(json_t) thread = store_read_thread(transaction, project_id, review);
    const char *head = json_get_text(thread, "receiver");
    if (!head || g_str_equal(head, commit))
        return true;

    return !query_integer(transaction,
                          SQL("SELECT revisions.id FROM revisions JOIN reviews"
                              " ON reviews.id = review_id WHERE revisions.project_id = $1"
                              " AND receiver = $3 AND key = $2 AND head_ref IS NOT NULL LIMIT 1",
                              INTEGER(project_id), TEXT(review), TEXT(commit))) ||
           fail(error, ERROR_CONFLICT, "review %s has moved on from %.12s to %.12s", review, commit,
                head);
}

json_t *store_list_claimants(Transaction *transaction, gint64 project_id, const char *receiver)
{
    return query_rows(
        transaction,
        SQL("SELECT revisions.id, key AS review, CASE WHEN review_state = 'open'"
            " AND number = reviews.revisions THEN 1 ELSE 0 END AS is_current"
            " FROM revisions JOIN reviews ON reviews.id = review_id"
            " WHERE revisions.project_id = $1 AND receiver = $2 ORDER BY revisions.id DESC",
            INTEGER(project_id), TEXT(receiver)));
}

json_t *store_list_pending(Transaction *transaction, gint64 project_id, int seconds)
{
    if (seconds == 0)
        return query_rows(transaction, SQL("SELECT id FROM revisions WHERE project_id = $1"
                                           " AND receiver IS NOT NULL AND ended_at IS NULL",
                                           INTEGER(project_id)));

    /* For IS NOT NULL, SQLite would walk all of revisions_by_receiver. */
    return query_rows(transaction, SQL("SELECT id FROM revisions WHERE project_id = $1"
                                       " AND state = 'queued' AND receiver <> ''"
                                       " AND pending_since < $2",
                                       INTEGER(project_id), FROM_NOW(-seconds)));
}
