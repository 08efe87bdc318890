#include "server/http/errands.h"

#include "server/support/pool.h"

#define LONGEST_QUEUING (15 * G_TIME_SPAN_SECOND)

struct Errands {
    GMutex lock;
    Pool *pool; /* NULL once it is closed. */
};

typedef struct {
    struct MHD_Connection *connection;
    Errand *run;
    void *data;
    gint64 deadline;
} Order;

static void carry_out(void *data, void *unused G_GNUC_UNUSED)
{
    g_autofree Order *order = data;
    order->run(order->data, g_get_monotonic_time() > order->deadline);
    MHD_resume_connection(order->connection);
}

Errands *errands_new(int threads)
{
    Errands *errands = g_new0(Errands, 1);
    g_mutex_init(&errands->lock);
    errands->pool = pool_new(carry_out, NULL, threads);
    return errands;
}

void errands_close(Errands *errands)
{
    g_mutex_lock(&errands->lock);
    Pool *pool = g_steal_pointer(&errands->pool);
    g_mutex_unlock(&errands->lock);

    pool_free(pool);
}

void errands_free(Errands *errands)
{
    g_mutex_clear(&errands->lock);
    g_free(errands);
}

bool errands_send(Errands *errands, struct MHD_Connection *connection, Errand *run, void *data)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&errands->lock);
    if (!errands->pool)
        return false;

    Order *order = g_new(Order, 1);
    *order = (Order){ connection, run, data, g_get_monotonic_time() + LONGEST_QUEUING };
    MHD_suspend_connection(connection);
    pool_push(errands->pool, order);
    return true;
}
