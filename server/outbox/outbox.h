/* outbox.h - the threads that deliver the messages of server/store/outbox.h. */
#pragma once

#include "server/http/request.h"
#include "server/outbox/outgoing.h"

/* One attempt at one message. */
typedef struct {
    const Service *service;
    const atomic_bool *stop;
    gint64 id, project_id;
    const json_t *payload;
    int attempt; /* From 1. After the first, the message may have arrived already. */

    bool persists; /* It is tried for as long as it takes. */
    bool exists;   /* Its subject does, so ERROR_NOT_FOUND may be a proxy's, and is tried again. */
    int pause;     /* Seconds for which the whole lane is to rest. */
    int again_in;  /* Seconds after which the message is due again, whatever became of it. */
} Delivery;

/* Runs outside any transaction. ERROR_INVALID and ERROR_NOT_FOUND fail the message for good; after
 * any other error it is tried again, for about a day. */
typedef bool Courier(Delivery *delivery, GError **error);

/* From server/couriers.c. NULL for an unknown kind. */
Courier *courier_of_kind(const char *kind);

/* Whether the answer is a success. If not, the error's kind says whether to try again, and a rate
 * limit pauses the lane. */
bool delivery_check(Delivery *delivery, const Answer *answer, GError **error);

typedef struct Outbox Outbox;

Outbox *outbox_start(const Service *service);
void outbox_stop(Outbox *outbox);
