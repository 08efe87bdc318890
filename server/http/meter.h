/* meter.h - count and log the requests that this server answers. Any thread may call these. */
#pragma once

#include "server/http/request.h"

#include <stdatomic.h>

#define FIRST_STATUS 200
#define STATUS_COUNT 320
#define DURATION_BOUNDS 8

/* In seconds. A last bucket has no bound. */
extern const double duration_bounds[DURATION_BOUNDS];

typedef struct {
    _Atomic guint64 replies[STATUS_COUNT];
    _Atomic guint64 durations[DURATION_BOUNDS + 1];
    _Atomic guint64 microseconds;
} RouteMeter;

struct Meter {
    gint64 started;
    atomic_int waiting;
    atomic_bool logs_all;
    RouteMeter routes[]; /* As in the table, whose end stands for requests that found none. */
};

/* Free it with g_free. */
Meter *meter_new(void);

/* `duration` leaves out any wait. `refusal` may be NULL. */
void meter_add(const Request *request, unsigned status, GTimeSpan duration, const GError *refusal);
