#include "server/reviews/dig.h"
#include "core/moment.h"

#include <string.h>

const json_t *dig(const json_t *value, const char *path)
{
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        value = json_object_getn(value, path, slash - path);
    return json_object_get(value, path);
}

const char *dig_text(const json_t *value, const char *path)
{
    return json_string_value(dig(value, path));
}

gint64 dig_integer(const json_t *value, const char *path)
{
    return json_integer_value(dig(value, path));
}

bool dig_is(const json_t *value, const char *path, const char *text)
{
    return text && g_strcmp0(dig_text(value, path), text) == 0;
}

gint64 dig_time(const json_t *value, const char *path)
{
    const char *text = dig_text(value, path);
    return text ? moment_parse(text) / G_USEC_PER_SEC : 0;
}
