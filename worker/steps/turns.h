/* turns.h - who may run when. Counts and builds share the machine, and times are taken alone.
 *
 * A job's runs share a seat for each processor. Workers that share a cache folder know of each
 * other through locks in it.
 */
#pragma once

#include "worker/steps/job.h"

#define ALL_SEATS G_MAXUINT
#define NO_SEAT 0 /* For tare's own work, which only keeps out of the way of times. */

typedef struct {
    Seats *seats;
    guint taken;
    int door, room; /* Locks, or -1. */
} Turn;

Seats *seats_new(void);

/* Waits for that many of the job's seats, and for other jobs to end their timing. */
Turn turn_take(const Job *job, guint seats);

/* Lets no other job start a run, and waits for those that are under way, but not for a long build.
 */
Turn turn_take_alone(const Job *job);

void turn_end(Turn *turn);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turn, turn_end)
