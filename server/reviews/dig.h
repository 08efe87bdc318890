/* dig.h - reach into another server's JSON by a path such as "head/repo/id". */
#pragma once

#include "core/json.h"

/* NULL, 0 or false if it is absent or of another type. */
const json_t *dig(const json_t *value, const char *path);
const char *dig_text(const json_t *value, const char *path);
gint64 dig_integer(const json_t *value, const char *path);
bool dig_is(const json_t *value, const char *path, const char *text);

/* An ISO 8601 time in seconds since 1970, or 0. */
gint64 dig_time(const json_t *value, const char *path);
