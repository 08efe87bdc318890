/* postgres.h - what the files of the PostgreSQL driver share.
 *
 * A connection is in pipeline mode: statements are sent without waiting, and their answers are read
 * when one of them is needed.
 */
#pragma once

#include "server/store/driver.h"

#include <libpq-fe.h>

typedef struct {
    Connection base;
    PGconn *handle;
    GHashTable *statements; /* Their names, by the address of their SQL. */
    int unanswered;
    gint64 unanswered_bytes;
    bool is_broken;
    bool is_committing; /* So if it breaks, nobody knows whether that went through. */
} Postgres;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* A bare connection. `name` is what pg_stat_activity shows. */
Postgres *postgres_connect(const char *url, const char *name, GError **error);
void postgres_disconnect(Postgres *postgres);

/* Takes what a PQsend function returned. */
void postgres_note_sent(Transaction *transaction, int is_sent);

/* Waits for every answer, and returns the last, or NULL if the transaction is spoiled. */
PGresult *postgres_settle(Transaction *transaction);

/* Runs any number of statements, without parameters. */
void postgres_run_script(Transaction *transaction, const char *script);

void postgres_back_up(Transaction *transaction, const char *url, const char *file);

void postgres_send(Transaction *transaction, Query query);
Cursor *postgres_open(Transaction *transaction, Query query);
bool postgres_next(Transaction *transaction, Cursor *cursor);
int postgres_changes(Cursor *cursor);
void postgres_close(Cursor *cursor);
int postgres_width(Cursor *cursor);
const char *postgres_name(Cursor *cursor, int column);
Value postgres_view(Cursor *cursor, int column);
ValueType postgres_meaning(Cursor *cursor, int column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Postgres, postgres_disconnect)
