/* database.h - open the database, and work in it one transaction at a time.
 *
 * A statement that fails spoils its transaction: later ones do nothing and find nothing, and
 * database_transact reports that first failure in place of whatever the work made of it. So the
 * store's functions take no GError. Any number of threads may share a Database.
 */
#pragma once

#include "core/json.h"

typedef struct Database Database;
typedef struct Transaction Transaction;

typedef enum {
    TO_READ,
    TO_WRITE,       /* As if no other transaction ran meanwhile. */
    TO_CLAIM,       /* Never starts again, but others may change any row that it has not locked. */
    TO_WRITE_ALONE, /* Every other writer waits, for as long as it takes. */
} Purpose;

/* Returns false, with the error set, to roll back. It is called again if it collided with another
 * transaction, so it should have no effect outside the transaction. */
typedef bool (*Work)(Transaction *transaction, void *data, GError **error);

typedef void (*Listener)(void *data, const char *topic);

/* `url` is postgresql://…, sqlite:PATH or a path. Creates or migrates the database; one from a
 * newer tare is refused untouched. */
Database *database_open(const char *url, GError **error);
void database_free(Database *database);

/* Neither creates nor migrates it, so only what every format has may be read. */
Database *database_open_as_it_is(const char *url, GError **error);

/* Fills an empty file with all that it holds at one moment. Writers go on meanwhile. */
bool database_back_up(Database *database, const char *file, GError **error);

/* On success, what the work wrote is on the disk. */
bool database_transact(Database *database, Purpose purpose, Work work, void *data, GError **error);

/* Gives back the memory of connections that are not in use. */
void database_shrink(Database *database);

/* Whether a transaction waits on the network, and so may take any time. */
bool database_is_remote(const Database *database);

#define TOPIC_ANY "*" /* News may have been missed. */

/* The listener hears each topic that a transaction of any server announced, after it has
 * committed. */
void database_listen(Database *database, Listener listener, void *data);
void database_stop_listening(Database *database, Listener listener);

void transaction_announce(Transaction *transaction, const char *format, ...) G_GNUC_PRINTF(2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)
