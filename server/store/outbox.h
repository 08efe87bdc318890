/* outbox.h - what the server still has to tell the world.
 *
 *     waiting → sending → delivered
 *        ↑─────────┴────→ failed
 *
 * A message is written in the transaction that makes it true, and is delivered at least once. A
 * lane delivers one message at a time, whatever the number of servers. One that waits for another
 * try does not hold up the rest of its lane.
 */
#pragma once

#include "server/store/database.h"
#include "server/store/page.h"

#define TOPIC_OUTBOX "outbox" /* There is a message to deliver. */

typedef struct {
    gint64 project_id;
    const char *kind;    /* A row of server/couriers.c. */
    const char *lane;    /* One for each receiver. */
    const char *subject; /* For people who read the list of deliveries. */
    const json_t *payload;
    bool merges; /* With a waiting message of the same lane, kind and subject. */
} Message;

void outbox_add(Transaction *transaction, const Message *message);

/* Takes a free lane for `seconds`, and returns its oldest due message, or NULL. */
json_t *outbox_claim(Transaction *transaction, const char *holder, int seconds);

/* Keeps the lane for longer. */
void outbox_renew(Transaction *transaction, const char *holder, const char *lane, int seconds);

/* Frees the lane, after a pause if one was asked for. False if the holder had lost it. */
bool outbox_release(Transaction *transaction, const char *holder, const char *lane, int pause);

/* `error` is NULL if it was delivered. */
void outbox_end(Transaction *transaction, gint64 id, const char *error);

/* Without an error, the count of attempts starts again. */
void outbox_postpone(Transaction *transaction, gint64 id, int seconds, const char *error);

/* Whether another message like it is waiting. */
bool outbox_has_twin(Transaction *transaction, gint64 id);

/* Makes all that waits in the lane, or has failed there, due now. */
void outbox_hurry(Transaction *transaction, const char *lane);

void outbox_forget_old(Transaction *transaction);

/* `state` may be NULL for all, or "troubled" for those whose last attempt failed. */
json_t *outbox_list(Transaction *transaction, gint64 project_id, const char *state, Page page);
