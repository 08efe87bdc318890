#include "core/moment.h"

#include <string.h>
#include <time.h>

#define LAST_MOMENT 253402300799999999 /* Of the year 9999. */

gint64 moment_parse(const char *text)
{
    g_autofree char *whole = g_strconcat(text, strpbrk(text, "Tt ") ? "" : "T00:00:00", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();

    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, utc);
    if (!time)
        return 0;

    gint64 moment = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    return CLAMP(moment, 1, LAST_MOMENT);
}

gint64 moment_of_seconds(gint64 seconds)
{
    if (seconds == 0)
        return 0;
    return seconds < 0 ? 1 : MIN(seconds, LAST_MOMENT / G_USEC_PER_SEC) * G_USEC_PER_SEC;
}

void time_format(gint64 microseconds, char text[TIME_SIZE])
{
    struct tm parts;
    gmtime_r(&(time_t){ microseconds / G_USEC_PER_SEC }, &parts);

    size_t length = strftime(text, TIME_SIZE, "%FT%T", &parts);
    g_snprintf(text + length, TIME_SIZE - length, ".%03dZ", (int)(microseconds / 1000 % 1000));
}

char *moment_format(gint64 microseconds)
{
    char *text = g_malloc(TIME_SIZE);
    time_format(microseconds, text);
    return text;
}
