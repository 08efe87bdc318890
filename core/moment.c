#include "core/moment.h"

#include <string.h>

gint64 moment_parse(const char *text)
{
    g_autofree char *whole = g_strconcat(text, strpbrk(text, "Tt ") ? "" : "T00:00:00", NULL);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();

    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, utc);
    return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time)
                : 0;
}
