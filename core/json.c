#include "core/json.h"
#include "core/strings.h"

#include <math.h>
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

json_t *json_amount(double value)
{
    if (!isfinite(value))
        return json_null();
    return fabs(value) < 0x1p62 && value == rint(value) ? json_integer((json_int_t)value)
                                                        : json_real(value);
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

void json_set_text(json_t *object, const char *key, char *text)
{
    json_object_set_new(object, key, json_text(text));
    g_free(text);
}

json_t *json_open_member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

json_t *json_list_of(char *const *texts)
{
    json_t *list = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(list, json_text(*texts));
    return list;
}

bool json_list_has(const json_t *list, const char *text)
{
    for (size_t i = 0; text && i < json_array_size(list); i++)
        if (g_strcmp0(json_string_value(json_array_get(list, i)), text) == 0)
            return true;
    return false;
}

typedef struct {
    JsonOrder *compare;
    void *data;
} Sorting;

static int compare_items(const void *left, const void *right, void *data)
{
    const Sorting *sorting = data;
    return sorting->compare(*(json_t *const *)left, *(json_t *const *)right, sorting->data);
}

void json_list_sort(json_t *list, JsonOrder *compare, void *data)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(items, json_incref(json_array_get(list, i)));

    g_ptr_array_sort_with_data(items, compare_items, &(Sorting){ compare, data });
    for (guint i = 0; i < items->len; i++)
        json_array_set_new(list, i, items->pdata[i]);
}
