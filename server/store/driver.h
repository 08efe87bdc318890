/* driver.h - what database.c needs from a kind of database, beside query.h.
 *
 * One thread uses a Connection at a time. A failure that may pass, because another process held the
 * database, is ERROR_UNAVAILABLE.
 */
#pragma once

#include "server/store/database.h"

typedef struct Connection Connection;

struct Transaction {
    Connection *connection;
    GError *failure;   /* Of the first statement that failed. */
    GPtrArray *topics; /* To announce after the commit, or NULL. */
};

/* Refuses, before it writes anything, a database that is not tare's or is past `newest_version`. */
Connection *driver_connect(const char *path, int newest_version, GError **error);
void driver_disconnect(Connection *connection);

/* Drops what the connection has cached. */
void driver_shrink(Connection *connection);

void driver_begin(Transaction *transaction, Purpose purpose);
void driver_commit(Transaction *transaction);
void driver_roll_back(Connection *connection);

/* The number of the last migration that was applied, or 0. */
int driver_version(Transaction *transaction);
void driver_migrate(Transaction *transaction, const char *script, int version);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, driver_disconnect)
