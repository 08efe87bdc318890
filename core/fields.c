#include "core/fields.h"

#include "core/hash.h"
#include "core/text.h"

#define MAX_LINE_LENGTH 255
#define MAX_CAPTION_LENGTH 200

static bool check_field(const json_t *object, const Field *field, GError **error)
{
    const json_t *value = json_object_get(object, field->name);

    if (!value)
        return field->presence != REQUIRED ||
               fail(error, ERROR_INVALID, "'%s' is missing", field->name);
    if ((json_is_null(value) && field->presence == NULLABLE) || field->check(value, error))
        return true;

    g_prefix_error(error, "'%s' ", field->name);
    return false;
}

bool fields_check_known(const json_t *object, const Field *fields, GError **error)
{
    for (const Field *field = fields; field->name; field++)
        if (!check_field(object, field, error))
            return false;
    return true;
}

static bool is_known(const char *name, const Field *fields)
{
    while (fields->name && !g_str_equal(fields->name, name))
        fields++;
    return fields->name;
}

static char *list_names(const Field *fields)
{
    GString *names = g_string_new(fields->name);
    while ((++fields)->name)
        g_string_append_printf(names, ", %s", fields->name);
    return g_string_free(names, FALSE);
}

bool fields_check(const json_t *object, const Field *fields, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        if (!is_known(name, fields)) {
            g_autofree char *names = list_names(fields);
            return fail(error, ERROR_INVALID, "unknown field '%.100s'; the fields are %s", name,
                        names);
        }
    }
    return fields_check_known(object, fields, error);
}

bool field_matches(const json_t *value, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return json_is_string(value) && g_regex_match_simple(whole, json_string_value(value), 0, 0);
}

bool check_flag(const json_t *value, GError **error)
{
    return json_is_boolean(value) || fail(error, ERROR_INVALID, "must be true or false");
}

bool check_string(const json_t *value, GError **error)
{
    return json_is_string(value) || fail(error, ERROR_INVALID, "must be a string");
}

bool check_line(const json_t *value, GError **error)
{
    return field_matches(value, "\\P{Cc}{1," G_STRINGIFY(MAX_LINE_LENGTH) "}") ||
           fail(error, ERROR_INVALID, "must be a string of 1 to %d characters, on one line",
                MAX_LINE_LENGTH);
}

bool check_ref(const json_t *value, GError **error)
{
    return check_line(value, error) &&
           (json_string_value(value)[0] != '-' ||
            fail(error, ERROR_INVALID, "must name a commit or a ref, so it cannot start with '-'"));
}

bool check_object_id(const json_t *value, GError **error)
{
    return hash_is_whole(json_string_value(value)) ||
           fail(error, ERROR_INVALID, "must be a whole git hash");
}

char *field_caption(const char *text)
{
    return text_caption(text, MAX_CAPTION_LENGTH);
}
