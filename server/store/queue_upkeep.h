/* queue_upkeep.h - what the queue needs done as time passes. Any server may do any of it.
 *
 * Each chore has a look that only reads, so that a server writes only when there is a need.
 */
#pragma once

#include "server/store/queue.h"

typedef struct {
    /* For how long a job waits for a worker with its labels, and whether this server has been
     * listening for that long. */
    int label_seconds;
    bool has_listened;
} Patience;

typedef struct {
    json_t *(*look)(Transaction *transaction, Patience patience); /* A row for each case. */
    void (*act)(Transaction *transaction, const json_t *row, Patience patience);
} Chore;

/* Ends with an empty one. */
extern const Chore queue_chores[];

/* A server's built-in workers' jobs were lost with it. */
void queue_reclaim_built_in(Transaction *transaction, const char *server);

/* For after a time in which workers could not renew their leases. */
void queue_extend_leases(Transaction *transaction, int lease_seconds);

void queue_forget_old(Transaction *transaction);
