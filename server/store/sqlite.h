/* sqlite.h - what sqlite.c, which connects, shares with sqlite_query.c, which binds and fetches. */
#pragma once

#include "server/store/driver.h"

#include <sqlite3.h>

struct Connection {
    sqlite3 *handle;
    GHashTable *statements; /* By the address of their SQL. */
};

/* Rewrites PostgreSQL's dialect into SQLite's. */
char *sqlite_translate(const char *sql);

/* Records the connection's last error, unless the transaction has failed already. */
void sqlite_spoil(Transaction *transaction);
