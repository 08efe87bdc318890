/* exchange.h - one request and its reply, as libmicrohttpd's callbacks see them. */
#pragma once

#include "server/http/errands.h"
#include "server/http/parking.h"
#include "server/http/request.h"

#include <stdatomic.h>

/* What all exchanges share. Both callbacks take it as their data. */
typedef struct {
    const Service *service;
    Parking *parking;
    Errands *readers, *writers; /* Apart, so that a lock that stops writers lets readers by. */
    Errands *verifiers;         /* For signed bodies, which anybody can send. */
    guint max_waiters;
    _Atomic guint64 begun, ended;
    _Atomic guint64 strangers_bytes; /* Of large bodies that came without a token. */
} Exchanges;

enum MHD_Result exchange_continue(void *exchanges, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state);

void exchange_end(void *exchanges, struct MHD_Connection *connection, void **state,
                  enum MHD_RequestTerminationCode reason);
