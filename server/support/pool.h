/* pool.h - threads that run a function on each item of a queue.
 *
 * Unlike GLib's pool, it joins them. One that is still ending when the process exits leaves behind
 * what OpenSSL keeps for it.
 */
#pragma once

#include <glib.h>

typedef struct Pool Pool;

/* A thread starts when an item finds none idle. */
Pool *pool_new(GFunc run, void *data, guint max_threads);

/* One thread at a time may call it. */
void pool_push(Pool *pool, void *item);

/* Finishes the items that it has. */
void pool_free(Pool *pool);
