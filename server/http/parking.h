/* parking.h - connections that wait for news, at the cost of no thread.
 *
 * A parked connection is suspended in libmicrohttpd, which then neither times it out nor sees its
 * client leave, so both are watched for here. Any thread may call these.
 */
#pragma once

#include <glib.h>
#include <microhttpd.h>
#include <stdbool.h>

typedef struct Parking Parking;

typedef enum {
    PARKED,
    PARKING_STALE,  /* The topic may have been announced since the mark, so look again first. */
    PARKING_CLOSED, /* The server is stopping. */
} ParkingAnswer;

Parking *parking_new(void);
void parking_free(Parking *parking);

/* Take a mark before reading what is waited for, so that no news is missed in between. */
guint64 parking_mark(Parking *parking);

/* Call it from the connection's handler. `wish` is as reply_for_now takes it, and the
 * deadline is in monotonic time. */
ParkingAnswer parking_park(Parking *parking, struct MHD_Connection *connection, const char *wish,
                           guint64 mark, gint64 deadline);

guint parking_count(Parking *parking);

/* Each of these resumes some connections. The first is a Listener, whose data is the Parking. */
void parking_announce(void *data, const char *topic);
void parking_resume_overdue(Parking *parking);
void parking_resume_abandoned(Parking *parking);
void parking_close(Parking *parking);

bool connection_is_abandoned(struct MHD_Connection *connection);
