/* sqlite.c - connections to a SQLite file, in WAL mode and synced at each commit. */
#include "server/store/sqlite.h"

#include "server/store/query.h"

#include <fcntl.h>
#include <sys/stat.h>

#define BUSY_MILLISECONDS 2000

static const struct {
    const char *postgresql, *sqlite;
} dialect[] = {
    { "$", "?" },
    { "BIGSERIAL", "INTEGER" },
    { "/* clustered */", "WITHOUT ROWID" },
    { "FOR UPDATE SKIP LOCKED", "" }, /* There is one writer at a time. */
};

char *sqlite_translate(const char *sql)
{
    GString *text = g_string_new(sql);
    for (size_t i = 0; i < G_N_ELEMENTS(dialect); i++)
        g_string_replace(text, dialect[i].postgresql, dialect[i].sqlite, 0);
    return g_string_free(text, FALSE);
}

void sqlite_spoil(Transaction *transaction)
{
    sqlite3 *handle = transaction->connection->handle;
    ErrorKind kind = sqlite3_errcode(handle) == SQLITE_BUSY ? ERROR_UNAVAILABLE : ERROR_FAILED;

    if (!transaction->failure)
        error_set(&transaction->failure, kind, "SQLite: %s", sqlite3_errmsg(handle));
}

static void run_script(Transaction *transaction, const char *script)
{
    if (!transaction->failure &&
        sqlite3_exec(transaction->connection->handle, script, NULL, NULL, NULL) != SQLITE_OK)
        sqlite_spoil(transaction);
}

static void check_version(Transaction *setup, int newest_version)
{
    g_autoptr(json_t) found =
        query_row(setup, SQL("SELECT user_version, (SELECT count(*) FROM sqlite_schema) AS tables"
                             " FROM pragma_user_version"));
    int version = json_get_integer(found, "user_version");

    if (version > newest_version)
        error_set(&setup->failure, ERROR_FAILED,
                  "a newer tare wrote it (format %d, and this one knows up to %d); upgrade tare",
                  version, newest_version);
    else if (version == 0 && json_get_integer(found, "tables") > 0)
        error_set(&setup->failure, ERROR_INVALID, "it is another program's database");
}

/* Two processes that create the database at once both ask for this, and SQLite's busy handler does
 * not wait here. */
static void use_write_ahead_log(Transaction *setup)
{
    for (int waited = 0; !setup->failure; waited += 10) {
        run_script(setup, "PRAGMA journal_mode = WAL");
        if (!g_error_matches(setup->failure, TARE_ERROR, ERROR_UNAVAILABLE) ||
            waited >= BUSY_MILLISECONDS)
            return;

        g_clear_error(&setup->failure);
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

Connection *driver_connect(const char *path, int newest_version, GError **error)
{
    /* SQLite would let everyone read a new file. Closing a descriptor of our own would drop the
     * locks of this process's other connections, so make it without one. */
    mknod(path, S_IFREG | 0600, 0);

    g_autoptr(Connection) connection = g_new0(Connection, 1);
    connection->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    Transaction setup = { .connection = connection };

    if (sqlite3_open_v2(path, &connection->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        sqlite_spoil(&setup);
    sqlite3_busy_timeout(connection->handle, BUSY_MILLISECONDS);

    check_version(&setup, newest_version);
    use_write_ahead_log(&setup);
    run_script(&setup, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                       "PRAGMA cache_size = -512; PRAGMA journal_size_limit = 8388608");
    if (!setup.failure)
        return g_steal_pointer(&connection);

    g_propagate_error(error, setup.failure);
    return NULL;
}

void driver_disconnect(Connection *connection)
{
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->handle);
    g_free(connection);
}

void driver_shrink(Connection *connection)
{
    g_hash_table_remove_all(connection->statements);
    sqlite3_db_release_memory(connection->handle);
}

void driver_begin(Transaction *transaction, Purpose purpose)
{
    query_run(transaction, purpose == TO_WRITE ? SQL("BEGIN IMMEDIATE") : SQL("BEGIN"));
}

void driver_commit(Transaction *transaction)
{
    query_run(transaction, SQL("COMMIT"));
}

void driver_roll_back(Connection *connection)
{
    /* This fails if an error has rolled back already, which is as good. */
    sqlite3_exec(connection->handle, "ROLLBACK", NULL, NULL, NULL);
}

int driver_version(Transaction *transaction)
{
    return query_integer(transaction, SQL("PRAGMA user_version"));
}

void driver_migrate(Transaction *transaction, const char *script, int version)
{
    g_autofree char *translated = sqlite_translate(script);
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", version);

    run_script(transaction, translated);
    run_script(transaction, stamp);
}
