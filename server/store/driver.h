/* driver.h - what database.c and query.c need from a kind of database.
 *
 * One thread uses a Connection at a time. A failure that may pass is ERROR_UNAVAILABLE.
 */
#pragma once

#include "core/moment.h"
#include "server/store/query.h"

#define DISK_IS_FULL "the database's disk is full"

typedef struct Driver Driver;

/* Each driver's connection starts with this. */
typedef struct {
    const Driver *driver;
} Connection;

/* A statement that is running, and its current row. */
typedef struct Cursor Cursor;

struct Transaction {
    Connection *connection;
    Purpose purpose;
    bool is_alone;     /* Every other writer is to wait for it. */
    GError *failure;   /* Of the first statement that failed. */
    bool may_retry;    /* That failure left nothing behind, and another try may pass. */
    GPtrArray *topics; /* To announce after the commit, or NULL. */
};

struct Driver {
    bool is_remote;
    int tries; /* For one transaction. The last is made alone. */

    /* Refuses, before it writes anything, a database that is not tare's. */
    Connection *(*connect)(const char *address, GError **error);
    void (*disconnect)(Connection *connection);
    bool (*is_usable)(Connection *connection); /* NULL: always. */
    void (*shrink)(Connection *connection);    /* Drops what it has cached. May be NULL. */

    void (*begin)(Transaction *transaction);
    void (*commit)(Transaction *transaction);
    void (*roll_back)(Connection *connection);

    /* The number of the last migration that was applied, or 0. */
    int (*version)(Transaction *transaction);
    void (*migrate)(Transaction *transaction, const char *script, int version);

    /* Called between transactions; this one only takes the failure. */
    void (*back_up)(Transaction *transaction, const char *address, const char *file);

    /* These two are not called in a spoiled transaction. `open` gives NULL if it spoils it. */
    void (*send)(Transaction *transaction, Query query);
    Cursor *(*open)(Transaction *transaction, Query query);

    bool (*next)(Transaction *transaction, Cursor *cursor);
    int (*changes)(Cursor *cursor);
    void (*close)(Cursor *cursor);

    int (*width)(Cursor *cursor);
    const char *(*name)(Cursor *cursor, int column);
    Value (*view)(Cursor *cursor, int column);        /* As query_each gives it. */
    ValueType (*meaning)(Cursor *cursor, int column); /* VALUE_FLAG, VALUE_JSON or neither. */
};

extern const Driver sqlite_driver, postgres_driver;

/* Records the failure, unless the transaction has failed already. */
void transaction_spoil(Transaction *transaction, ErrorKind kind, bool may_retry, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);
