/* moment.h - times of day, as microseconds since 1970 and as text. */
#pragma once

#include <glib.h>

/* Reads an ISO 8601 date, or date and time; in UTC unless it says otherwise. 0 if it is neither. */
gint64 moment_parse(const char *text);

/* In UTC, to the millisecond. Of one width, so that times sort as text. */
char *moment_format(gint64 microseconds);
