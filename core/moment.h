/* moment.h - times of day, as microseconds since 1970 and as text. */
#pragma once

#include <glib.h>

#define TIME_SIZE sizeof "2027-01-02T12:00:00.000Z"

/* Reads an ISO 8601 date, or date and time; in UTC unless it says otherwise. 0 if it is neither.
 * One before 1970 or after 9999 becomes the nearest that time_format can write. */
gint64 moment_parse(const char *text);

/* The same for seconds since 1970, where 0 stands for no time. */
gint64 moment_of_seconds(gint64 seconds);

/* In UTC, to the millisecond. Of one width, so that times sort as text. */
void time_format(gint64 microseconds, char text[TIME_SIZE]);
char *moment_format(gint64 microseconds);
