#include "server/store/database.h"

#include "server/store/driver.h"
#include "server/store/migrations.h"

#include <string.h>

#define MAX_TRIES 3

struct Database {
    char *path;
    GAsyncQueue *idle; /* Connections. There are as many as were ever in use at once. */
    GMutex writer; /* SQLite's own lock makes writers sleep and poll; this hands over at once. */
    GHashTable *listeners; /* From each to its data. */
    GRWLock listening;
};

static char *path_of_url(const char *url, GError **error)
{
    /* Never repeat the URL: it may hold a password. */
    const char *scheme = g_uri_peek_scheme(url);
    if (scheme && g_str_has_prefix(scheme, "postgres"))
        return fail_null(error, ERROR_INVALID,
                         "PostgreSQL is not supported yet; give --database sqlite:PATH or a path");

    const char *path = url;
    if (g_strcmp0(scheme, "sqlite") == 0)
        path += strlen("sqlite:") + (g_str_has_prefix(url + strlen("sqlite:"), "//") ? 2 : 0);
    else if (strstr(url, "://"))
        return fail_null(error, ERROR_INVALID, "--database takes sqlite:PATH or a path");

    if (!*path || g_str_equal(path, ":memory:"))
        return fail_null(error, ERROR_INVALID, "--database must name a file");
    return g_canonicalize_filename(path, NULL);
}

Database *database_open(const char *url, GError **error)
{
    char *path = path_of_url(url, error);
    if (!path)
        return NULL;

    g_autoptr(Database) database = g_new0(Database, 1);
    database->path = path;
    database->idle = g_async_queue_new_full((GDestroyNotify)driver_disconnect);
    database->listeners = g_hash_table_new(NULL, NULL);
    g_mutex_init(&database->writer);

    if (!database_transact(database, TO_WRITE, migrations_apply, NULL, error)) {
        g_prefix_error(error, "cannot open %s: ", path);
        return NULL;
    }
    return g_steal_pointer(&database);
}

void database_free(Database *database)
{
    g_async_queue_unref(database->idle);
    g_hash_table_unref(database->listeners);
    g_rw_lock_clear(&database->listening);
    g_mutex_clear(&database->writer);
    g_free(database->path);
    g_free(database);
}

void database_shrink(Database *database)
{
    g_async_queue_lock(database->idle);
    for (int left = g_async_queue_length_unlocked(database->idle); left > 0; left--) {
        Connection *connection = g_async_queue_pop_unlocked(database->idle);
        driver_shrink(connection);
        g_async_queue_push_unlocked(database->idle, connection);
    }
    g_async_queue_unlock(database->idle);
}

void database_listen(Database *database, Listener listener, void *data)
{
    g_autoptr(GRWLockWriterLocker) locked = g_rw_lock_writer_locker_new(&database->listening);
    g_hash_table_insert(database->listeners, listener, data);
}

void database_stop_listening(Database *database, Listener listener)
{
    g_autoptr(GRWLockWriterLocker) locked = g_rw_lock_writer_locker_new(&database->listening);
    g_hash_table_remove(database->listeners, listener);
}

static void tell_listeners(Database *database, const char *topic)
{
    g_autoptr(GRWLockReaderLocker) locked = g_rw_lock_reader_locker_new(&database->listening);

    GHashTableIter each;
    g_hash_table_iter_init(&each, database->listeners);
    for (void *listener, *data; g_hash_table_iter_next(&each, &listener, &data);)
        ((Listener)listener)(data, topic);
}

void transaction_announce(Transaction *transaction, const char *format, ...)
{
    if (!transaction->topics)
        transaction->topics = g_ptr_array_new_with_free_func(g_free);

    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(transaction->topics, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Returns why nothing was committed, or NULL. */
static GError *try_work(Database *database, Transaction *transaction, Purpose purpose, Work work,
                        void *data)
{
    g_autoptr(GMutexLocker) turn =
        purpose == TO_WRITE ? g_mutex_locker_new(&database->writer) : NULL;
    g_autoptr(GError) objection = NULL;

    driver_begin(transaction, purpose);
    if (!transaction->failure && work(transaction, data, &objection))
        driver_commit(transaction);

    if (transaction->failure || objection)
        driver_roll_back(transaction->connection);
    return transaction->failure ? transaction->failure : g_steal_pointer(&objection);
}

static bool transact_on(Database *database, Connection *connection, Purpose purpose, Work work,
                        void *data, GError **error)
{
    for (int tries = 1;; tries++) {
        Transaction transaction = { .connection = connection };
        g_autoptr(GError) cause = try_work(database, &transaction, purpose, work, data);
        g_autoptr(GPtrArray) topics = transaction.topics;

        if (!cause) {
            for (guint i = 0; topics && i < topics->len; i++)
                tell_listeners(database, topics->pdata[i]);
            return true;
        }

        bool may_pass = transaction.failure && error_kind(cause) == ERROR_UNAVAILABLE;
        if (!may_pass || tries == MAX_TRIES) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
}

bool database_transact(Database *database, Purpose purpose, Work work, void *data, GError **error)
{
    Connection *connection = g_async_queue_try_pop(database->idle);
    if (!connection && !(connection = driver_connect(database->path, migrations_count(), error)))
        return false;

    bool committed = transact_on(database, connection, purpose, work, data, error);
    g_async_queue_push_front(database->idle, connection);
    return committed;
}
