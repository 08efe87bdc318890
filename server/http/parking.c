#include "server/http/parking.h"

#include "server/http/reply.h"
#include "server/store/database.h"

#include <poll.h>
#include <stdatomic.h>
#include <string.h>

#define SLOTS 1024

typedef struct {
    struct MHD_Connection *connection;
    gint64 deadline;
    char *line; /* Or NULL. */
} Waiter;

struct Parking {
    GMutex lock;
    GHashTable *topics; /* Each has an array of Waiters, which is not empty. */
    atomic_uint count;
    _Atomic guint64 announcements;
    guint64 latest[SLOTS]; /* The last announcement of the topics that hash to each. */
    bool is_closed;
};

typedef bool Test(const Waiter *waiter, gint64 now);

static void waiter_clear(void *waiter)
{
    g_free(((Waiter *)waiter)->line);
}

Parking *parking_new(void)
{
    Parking *parking = g_new0(Parking, 1);
    g_mutex_init(&parking->lock);
    parking->topics =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return parking;
}

void parking_free(Parking *parking)
{
    g_hash_table_unref(parking->topics);
    g_mutex_clear(&parking->lock);
    g_free(parking);
}

guint64 parking_mark(Parking *parking)
{
    return parking->announcements;
}

guint parking_count(Parking *parking)
{
    return parking->count;
}

ParkingAnswer parking_park(Parking *parking, struct MHD_Connection *connection, const char *wish,
                           guint64 mark, gint64 deadline)
{
    const char *line = strchr(wish, *IN_LINE);
    g_autofree char *topic = line ? g_strndup(wish, line - wish) : g_strdup(wish);

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&parking->lock);
    if (parking->is_closed)
        return PARKING_CLOSED;
    if (parking->latest[g_str_hash(topic) % SLOTS] > mark)
        return PARKING_STALE;

    GArray *waiters = g_hash_table_lookup(parking->topics, topic);
    if (!waiters) {
        waiters = g_array_new(FALSE, FALSE, sizeof(Waiter));
        g_array_set_clear_func(waiters, waiter_clear);
        g_hash_table_insert(parking->topics, g_strdup(topic), waiters);
    }

    g_array_append_vals(waiters, &(Waiter){ connection, deadline, g_strdup(line) }, 1);
    parking->count++;
    MHD_suspend_connection(connection);
    return PARKED;
}

bool connection_is_abandoned(struct MHD_Connection *connection)
{
    struct pollfd socket = {
        .fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .events = POLLRDHUP,
    };
    return poll(&socket, 1, 0) > 0;
}

static bool always(const Waiter *waiter G_GNUC_UNUSED, gint64 now G_GNUC_UNUSED)
{
    return true;
}

static bool is_overdue(const Waiter *waiter, gint64 now)
{
    return waiter->deadline <= now;
}

static bool is_abandoned(const Waiter *waiter, gint64 now G_GNUC_UNUSED)
{
    return connection_is_abandoned(waiter->connection);
}

static void resume(Parking *parking, GArray *waiters, guint index)
{
    MHD_resume_connection(g_array_index(waiters, Waiter, index).connection);
    g_array_remove_index_fast(waiters, index);
    parking->count--;
}

/* Returns whether none is left, like the next. */
static bool resume_some(Parking *parking, GArray *waiters, Test *is_due)
{
    gint64 now = g_get_monotonic_time();

    for (guint i = waiters->len; i-- > 0;)
        if (is_due(&g_array_index(waiters, Waiter, i), now))
            resume(parking, waiters, i);
    return waiters->len == 0;
}

static bool resume_one_of_each_line(Parking *parking, GArray *waiters)
{
    g_autoptr(GHashTable) served = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = waiters->len; i-- > 0;) {
        Waiter *waiter = &g_array_index(waiters, Waiter, i);
        if (waiter->line && g_hash_table_contains(served, waiter->line))
            continue;

        if (waiter->line && !connection_is_abandoned(waiter->connection))
            g_hash_table_add(served, g_steal_pointer(&waiter->line));
        resume(parking, waiters, i);
    }
    return waiters->len == 0;
}

static void resume_in_every_topic(Parking *parking, Test *is_due)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&parking->lock);

    GHashTableIter topics;
    g_hash_table_iter_init(&topics, parking->topics);
    for (void *waiters; g_hash_table_iter_next(&topics, NULL, &waiters);)
        if (resume_some(parking, waiters, is_due))
            g_hash_table_iter_remove(&topics);
}

static void announce_everything(Parking *parking)
{
    g_mutex_lock(&parking->lock);
    guint64 number = ++parking->announcements;
    for (size_t i = 0; i < SLOTS; i++)
        parking->latest[i] = number;
    g_mutex_unlock(&parking->lock);

    resume_in_every_topic(parking, always);
}

void parking_announce(void *data, const char *topic)
{
    Parking *parking = data;
    if (g_str_equal(topic, TOPIC_ANY)) {
        announce_everything(parking);
        return;
    }

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&parking->lock);
    parking->latest[g_str_hash(topic) % SLOTS] = ++parking->announcements;

    GArray *waiters = g_hash_table_lookup(parking->topics, topic);
    if (waiters && resume_one_of_each_line(parking, waiters))
        g_hash_table_remove(parking->topics, topic);
}

void parking_resume_overdue(Parking *parking)
{
    resume_in_every_topic(parking, is_overdue);
}

void parking_resume_abandoned(Parking *parking)
{
    resume_in_every_topic(parking, is_abandoned);
}

void parking_close(Parking *parking)
{
    g_mutex_lock(&parking->lock);
    parking->is_closed = true;
    g_mutex_unlock(&parking->lock);

    resume_in_every_topic(parking, always);
}
