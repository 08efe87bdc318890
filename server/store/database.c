#include "server/store/database.h"

#include "server/store/location.h"
#include "server/store/migrations.h"
#include "server/store/relay.h"

#include <errno.h>
#include <unistd.h>

#define RETRY_MICROSECONDS 500

struct Database {
    Location location;
    GAsyncQueue *idle; /* Connections. There are as many as were ever in use at once. */
    GMutex writer; /* SQLite's own lock makes writers sleep and poll; this hands over at once. */
    GHashTable *listeners; /* From each to its data. */
    GRWLock listening;
    Relay *_Atomic relay; /* From the first listener on, if other servers may share the database. */
};

static void disconnect(void *connection)
{
    ((Connection *)connection)->driver->disconnect(connection);
}

static Database *open_after(const char *url, bool (*prepare)(Database *, GError **), GError **error)
{
    g_autoptr(Database) database = g_new0(Database, 1);
    database->idle = g_async_queue_new_full(disconnect);
    database->listeners = g_hash_table_new(NULL, NULL);
    g_mutex_init(&database->writer);

    if (!location_parse(url, &database->location, error))
        return NULL;
    if (!prepare(database, error)) {
        g_prefix_error(error, "cannot open %s: ", database->location.name);
        return NULL;
    }
    return g_steal_pointer(&database);
}

Database *database_open(const char *url, GError **error)
{
    return open_after(url, migrations_apply, error);
}

static bool check_in_use(Database *database, GError **error)
{
    if (!database_is_remote(database) && access(database->location.address, R_OK) != 0)
        return fail(error, ERROR_NOT_FOUND, "%s; name the server's folder with --data",
                    g_strerror(errno));
    return migrations_check_in_use(database, error);
}

Database *database_open_as_it_is(const char *url, GError **error)
{
    return open_after(url, check_in_use, error);
}

void database_free(Database *database)
{
    if (database->relay)
        relay_stop(database->relay);

    g_async_queue_unref(database->idle);
    g_hash_table_unref(database->listeners);
    g_rw_lock_clear(&database->listening);
    g_mutex_clear(&database->writer);
    location_clear(&database->location);
    g_free(database);
}

bool database_is_remote(const Database *database)
{
    return database->location.driver->is_remote;
}

void database_shrink(Database *database)
{
    if (!database->location.driver->shrink)
        return;

    g_async_queue_lock(database->idle);
    for (int left = g_async_queue_length_unlocked(database->idle); left > 0; left--) {
        Connection *connection = g_async_queue_pop_unlocked(database->idle);
        connection->driver->shrink(connection);
        g_async_queue_push_unlocked(database->idle, connection);
    }
    g_async_queue_unlock(database->idle);
}

static void tell_listeners(void *self, const char *topic)
{
    Database *database = self;
    g_autoptr(GRWLockReaderLocker) locked = g_rw_lock_reader_locker_new(&database->listening);

    GHashTableIter each;
    g_hash_table_iter_init(&each, database->listeners);
    for (void *listener, *data; g_hash_table_iter_next(&each, &listener, &data);)
        ((Listener)listener)(data, topic);
}

void database_listen(Database *database, Listener listener, void *data)
{
    g_autoptr(GRWLockWriterLocker) locked = g_rw_lock_writer_locker_new(&database->listening);
    g_hash_table_insert(database->listeners, listener, data);

    if (database_is_remote(database) && !database->relay)
        database->relay = relay_start(database->location.address, tell_listeners, database);
}

void database_stop_listening(Database *database, Listener listener)
{
    g_autoptr(GRWLockWriterLocker) locked = g_rw_lock_writer_locker_new(&database->listening);
    g_hash_table_remove(database->listeners, listener);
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

void transaction_spoil(Transaction *transaction, ErrorKind kind, bool may_retry, const char *format,
                       ...)
{
    if (transaction->failure)
        return;

    va_list arguments;
    va_start(arguments, format);
    transaction->failure = g_error_new_valist(TARE_ERROR, kind, format, arguments);
    transaction->may_retry = may_retry;
    va_end(arguments);
}

static void publish(Database *database, const GPtrArray *topics)
{
    for (guint i = 0; topics && i < topics->len; i++) {
        tell_listeners(database, topics->pdata[i]);
        if (database->relay)
            relay_send(database->relay, topics->pdata[i]);
    }
}

static Connection *borrow_connection(Database *database, GError **error)
{
    const Driver *driver = database->location.driver;

    for (Connection *idle; (idle = g_async_queue_try_pop(database->idle)); disconnect(idle))
        if (!driver->is_usable || driver->is_usable(idle))
            return idle;
    return driver->connect(database->location.address, error);
}

bool database_back_up(Database *database, const char *file, GError **error)
{
    Transaction outside = { .connection = borrow_connection(database, error) };
    if (!outside.connection)
        return false;

    database->location.driver->back_up(&outside, database->location.address, file);
    disconnect(outside.connection);
    if (outside.failure)
        g_propagate_error(error, outside.failure);
    return !outside.failure;
}

/* Returns why nothing was committed, or NULL. */
static GError *try_work(Database *database, Transaction *transaction, Work work, void *data)
{
    const Driver *driver = database->location.driver;
    g_autoptr(GMutexLocker) turn = transaction->purpose != TO_READ && !driver->is_remote
                                       ? g_mutex_locker_new(&database->writer)
                                       : NULL;
    g_autoptr(GError) objection = NULL;

    driver->begin(transaction);
    if (!transaction->failure && work(transaction, data, &objection))
        driver->commit(transaction);

    if (transaction->failure || objection)
        driver->roll_back(transaction->connection);
    return transaction->failure ? transaction->failure : g_steal_pointer(&objection);
}

bool database_transact(Database *database, Purpose purpose, Work work, void *data, GError **error)
{
    for (int tries = 1;; tries++) {
        bool is_last = tries == database->location.driver->tries;
        Transaction transaction = {
            .connection = borrow_connection(database, error),
            .purpose = purpose,
            .is_alone = is_last || purpose == TO_WRITE_ALONE,
        };
        if (!transaction.connection)
            return false;

        g_autoptr(GError) cause = try_work(database, &transaction, work, data);
        g_autoptr(GPtrArray) topics = transaction.topics;
        g_async_queue_push_front(database->idle, transaction.connection);

        if (!cause) {
            publish(database, topics);
            return true;
        }
        if (!transaction.may_retry || is_last) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        g_usleep(g_random_int_range(0, RETRY_MICROSECONDS << tries));
    }
}
