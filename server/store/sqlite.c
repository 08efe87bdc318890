/* sqlite.c - connections to a SQLite file, in WAL mode and synced at each commit. */
#include "server/store/sqlite.h"

#include "server/store/migrations.h"

#include <errno.h>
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

static sqlite3 *handle_of(Connection *connection)
{
    return ((Sqlite *)connection)->handle;
}

void sqlite_spoil(Transaction *transaction)
{
    sqlite3 *handle = handle_of(transaction->connection);
    int code = sqlite3_errcode(handle), cause = sqlite3_system_errno(handle);
    bool is_busy = code == SQLITE_BUSY;

    if (code == SQLITE_FULL || (code == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT)))
        transaction_spoil(transaction, ERROR_UNAVAILABLE, false, "SQLite: " DISK_IS_FULL);
    transaction_spoil(transaction, is_busy ? ERROR_UNAVAILABLE : ERROR_FAILED, is_busy,
                      "SQLite: %s", sqlite3_errmsg(handle));
}

static void run_script(Transaction *transaction, const char *script)
{
    if (!transaction->failure &&
        sqlite3_exec(handle_of(transaction->connection), script, NULL, NULL, NULL) != SQLITE_OK)
        sqlite_spoil(transaction);
}

static void check_version(Transaction *setup)
{
    g_autoptr(json_t) found =
        query_row(setup, SQL("SELECT user_version, (SELECT count(*) FROM sqlite_schema) AS tables"
                             " FROM pragma_user_version"));
    int version = json_get_integer(found, "user_version");

    migrations_check_version(setup, version);
    if (version == 0 && json_get_integer(found, "tables") > 0)
        transaction_spoil(setup, ERROR_INVALID, false, "it is another program's database");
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

static void disconnect(Connection *connection)
{
    g_hash_table_unref(((Sqlite *)connection)->statements);
    sqlite3_close(handle_of(connection));
    g_free(connection);
}

static Connection *connect_to(const char *path, GError **error)
{
    /* SQLite would let everyone read a new file. Closing a descriptor of our own would drop the
     * locks of this process's other connections, so make it without one. */
    mknod(path, S_IFREG | 0600, 0);

    Sqlite *sqlite = g_new0(Sqlite, 1);
    sqlite->base.driver = &sqlite_driver;
    sqlite->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    Transaction setup = { .connection = &sqlite->base };

    if (sqlite3_open_v2(path, &sqlite->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK)
        sqlite_spoil(&setup);
    sqlite3_busy_timeout(sqlite->handle, BUSY_MILLISECONDS);

    check_version(&setup);
    use_write_ahead_log(&setup);
    run_script(&setup, "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                       "PRAGMA cache_size = -512; PRAGMA journal_size_limit = 8388608");
    if (!setup.failure)
        return &sqlite->base;

    disconnect(&sqlite->base);
    g_propagate_error(error, setup.failure);
    return NULL;
}

static void shrink(Connection *connection)
{
    g_hash_table_remove_all(((Sqlite *)connection)->statements);
    sqlite3_db_release_memory(handle_of(connection));
}

static void begin(Transaction *transaction)
{
    query_run(transaction, transaction->purpose == TO_READ ? SQL("BEGIN") : SQL("BEGIN IMMEDIATE"));
}

static void commit(Transaction *transaction)
{
    query_run(transaction, SQL("COMMIT"));
}

static void roll_back(Connection *connection)
{
    /* This fails if an error has rolled back already, which is as good. */
    sqlite3_exec(handle_of(connection), "ROLLBACK", NULL, NULL, NULL);
}

static int read_version(Transaction *transaction)
{
    return query_integer(transaction, SQL("PRAGMA user_version"));
}

static void migrate(Transaction *transaction, const char *script, int version)
{
    g_autofree char *translated = sqlite_translate(script);
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", version);

    run_script(transaction, translated);
    run_script(transaction, stamp);
}

static void back_up(Transaction *transaction, const char *path G_GNUC_UNUSED, const char *file)
{
    query_run(transaction, SQL("VACUUM INTO $1", TEXT(file)));
}

const Driver sqlite_driver = {
    .tries = 3,
    .connect = connect_to,
    .disconnect = disconnect,
    .shrink = shrink,
    .begin = begin,
    .commit = commit,
    .roll_back = roll_back,
    .version = read_version,
    .migrate = migrate,
    .back_up = back_up,
    .send = sqlite_send,
    .open = sqlite_open,
    .next = sqlite_next,
    .changes = sqlite_changes,
    .close = sqlite_close,
    .width = sqlite_width,
    .name = sqlite_name,
    .view = sqlite_view,
    .meaning = sqlite_meaning,
};
