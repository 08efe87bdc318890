/* postgres.c - transactions on a PostgreSQL database that any number of servers share.
 *
 * Writers are serializable: of two that collide, one starts again. Each also holds a shared lock on
 * tare_version, taken before its snapshot. So one that keeps losing can take that lock for itself,
 * and cannot lose then.
 */
#include "server/store/postgres.h"

#include <poll.h>

/* A plan that was made for an empty table is kept, and a scan would conflict with every writer of
 * its table, so indexes are always preferred. The penalty for a scan would set off the JIT. */
#define SETTINGS                                                         \
    "SET enable_seqscan = off; SET jit = off; SET lock_timeout = '10s';" \
    "SET idle_in_transaction_session_timeout = '60s';"

/* Two servers may both find the database empty. The number spells "tare". */
#define CLAIM_DATABASE                                                                \
    "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(1952543333);" \
    "CREATE TABLE IF NOT EXISTS tare_version AS SELECT 0 AS version; COMMIT"

static void check_database(Transaction *setup)
{
    g_autoptr(json_t) found = query_row(
        setup, SQL("SELECT count(*) AS tables, bool_or(relname = 'tare_version') AS is_ours,"
                   " current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII') AS holds_any_text"
                   " FROM pg_class WHERE relkind = 'r' AND relnamespace ="
                   " (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"));

    if (json_get_flag(found, "is_ours"))
        return;
    if (json_get_integer(found, "tables") > 0)
        transaction_spoil(setup, ERROR_INVALID, false,
                          "it is another program's database; give tare an empty one");
    if (!json_get_flag(found, "holds_any_text"))
        transaction_spoil(setup, ERROR_INVALID, false, "create it with the encoding UTF8");
    postgres_run_script(setup, CLAIM_DATABASE);
}

static Connection *connect_to(const char *url, GError **error)
{
    g_autoptr(Postgres) postgres = postgres_connect(url, "tare", error);
    if (!postgres)
        return NULL;

    Transaction setup = { .connection = &postgres->base };
    check_database(&setup);
    postgres_run_script(&setup, SETTINGS);
    if (!setup.failure)
        return (Connection *)g_steal_pointer(&postgres);

    g_propagate_error(error, setup.failure);
    return NULL;
}

static void disconnect(Connection *connection)
{
    postgres_disconnect((Postgres *)connection);
}

/* All that a server says to an idle connection is that it is closing it. */
static bool is_usable(Connection *connection)
{
    Postgres *postgres = (Postgres *)connection;
    struct pollfd socket = { PQsocket(postgres->handle), POLLIN, 0 };
    return !postgres->is_broken && poll(&socket, 1, 0) <= 0;
}

static void begin(Transaction *transaction)
{
    Purpose purpose = transaction->purpose;
    if (purpose == TO_READ) {
        query_send(transaction, SQL("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"));
        return;
    }

    query_send(transaction, purpose == TO_CLAIM || transaction->is_alone
                                ? SQL("BEGIN ISOLATION LEVEL READ COMMITTED")
                                : SQL("BEGIN ISOLATION LEVEL SERIALIZABLE"));
    if (purpose == TO_WRITE_ALONE) {
        query_send(transaction, SQL("SET LOCAL lock_timeout = 0"));
        query_send(transaction, SQL("SET LOCAL idle_in_transaction_session_timeout = 0"));
        query_send(transaction, SQL("SET LOCAL enable_seqscan = on"));
    }
    query_send(transaction, transaction->is_alone ? SQL("LOCK tare_version IN EXCLUSIVE MODE")
                                                  : SQL("LOCK tare_version IN ROW SHARE MODE"));
}

static void commit(Transaction *transaction)
{
    Postgres *postgres = (Postgres *)transaction->connection;

    postgres->is_committing = transaction->purpose != TO_READ;
    query_run(transaction, SQL("COMMIT"));
    postgres->is_committing = false;
}

static void roll_back(Connection *connection)
{
    Postgres *postgres = (Postgres *)connection;
    Transaction ending = { .connection = connection };

    /* What has not been answered may fail, and would take the next statement with it. */
    if (postgres->unanswered && !postgres->is_broken)
        PQclear(postgres_settle(&ending));
    g_clear_error(&ending.failure);

    if (!postgres->is_broken && PQtransactionStatus(postgres->handle) != PQTRANS_IDLE)
        postgres_run_script(&ending, "ROLLBACK");
    postgres->is_broken |= ending.failure != NULL;
    g_clear_error(&ending.failure);
}

static int version(Transaction *transaction)
{
    return query_integer(transaction, SQL("SELECT version FROM tare_version"));
}

/* Text sorts by its bytes, as in SQLite, whatever the database's locale. */
static void migrate(Transaction *transaction, const char *script, int number)
{
    g_autoptr(GRegex) text = g_regex_new("\\bTEXT\\b(?!\\))", 0, 0, NULL);
    g_autofree char *collated =
        g_regex_replace_literal(text, script, -1, 0, "TEXT COLLATE \"C\"", 0, NULL);

    postgres_run_script(transaction, collated);
    query_send(transaction, SQL("UPDATE tare_version SET version = $1", INTEGER(number)));
}

const Driver postgres_driver = {
    .is_remote = true,
    .tries = 6,
    .connect = connect_to,
    .disconnect = disconnect,
    .is_usable = is_usable,
    .begin = begin,
    .commit = commit,
    .roll_back = roll_back,
    .version = version,
    .migrate = migrate,
    .back_up = postgres_back_up,
    .send = postgres_send,
    .open = postgres_open,
    .next = postgres_next,
    .changes = postgres_changes,
    .close = postgres_close,
    .width = postgres_width,
    .name = postgres_name,
    .view = postgres_view,
    .meaning = postgres_meaning,
};
