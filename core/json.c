#include "core/json.h"
#include "core/strings.h"

#include <string.h>

json_t *json_parse(const char *text, size_t length, GError **error)
{
    size_t skipped = byte_order_mark_length(text, length);

    json_error_t cause;
    json_t *value =
        json_loadb(length ? text + skipped : "", length - skipped, JSON_REJECT_DUPLICATES, &cause);
    if (!value)
        error_set(error, ERROR_INVALID, "malformed JSON at line %d, column %d: %s", cause.line,
                  cause.column, cause.text);
    return value;
}

json_t *json_parse_bytes(GBytes *text, GError **error)
{
    return json_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
}

char *json_print(const json_t *value)
{
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

char *json_print_indented(const json_t *value)
{
    return json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

json_t *json_text(const char *bytes)
{
    if (!bytes)
        return json_null();

    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    return json_string_nocheck(text);
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_int_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool json_get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}
