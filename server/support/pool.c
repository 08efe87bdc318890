#include "server/support/pool.h"

struct Pool {
    GFunc run;
    void *data;
    guint max_threads;
    GAsyncQueue *items; /* The pool itself is the item that ends a thread. */
    GPtrArray *threads;
};

static void *work(void *data)
{
    Pool *pool = data;
    for (void *item; (item = g_async_queue_pop(pool->items)) != pool;)
        pool->run(item, pool->data);
    return NULL;
}

Pool *pool_new(GFunc run, void *data, guint max_threads)
{
    Pool *pool = g_new(Pool, 1);
    *pool = (Pool){ run, data, max_threads, g_async_queue_new(), g_ptr_array_new() };
    return pool;
}

void pool_push(Pool *pool, void *item)
{
    g_async_queue_push(pool->items, item);

    /* The length is less the threads that wait. */
    if (pool->threads->len < pool->max_threads && g_async_queue_length(pool->items) > 0)
        g_ptr_array_add(pool->threads, g_thread_new("pool", work, pool));
}

void pool_free(Pool *pool)
{
    for (guint i = 0; i < pool->threads->len; i++)
        g_async_queue_push(pool->items, pool);
    for (guint i = 0; i < pool->threads->len; i++)
        g_thread_join(pool->threads->pdata[i]);

    g_ptr_array_unref(pool->threads);
    g_async_queue_unref(pool->items);
    g_free(pool);
}
