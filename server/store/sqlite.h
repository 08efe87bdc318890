/* sqlite.h - what sqlite.c, which connects, shares with sqlite_query.c, which binds and fetches. */
#pragma once

#include "server/store/driver.h"

#include <sqlite3.h>

typedef struct {
    Connection base;
    sqlite3 *handle;
    GHashTable *statements; /* By the address of their SQL. */
} Sqlite;

/* Rewrites PostgreSQL's dialect into SQLite's. */
char *sqlite_translate(const char *sql);

/* Records the connection's last error. */
void sqlite_spoil(Transaction *transaction);

void sqlite_send(Transaction *transaction, Query query);
Cursor *sqlite_open(Transaction *transaction, Query query);
bool sqlite_next(Transaction *transaction, Cursor *cursor);
int sqlite_changes(Cursor *cursor);
void sqlite_close(Cursor *cursor);
int sqlite_width(Cursor *cursor);
const char *sqlite_name(Cursor *cursor, int column);
Value sqlite_view(Cursor *cursor, int column);
ValueType sqlite_meaning(Cursor *cursor, int column);
