#include "core/labels.h"

#define LABEL "^[A-Za-z0-9][A-Za-z0-9._=-]{0,63}$"

bool labels_check(const json_t *labels, GError **error)
{
    if (!json_is_array(labels) || json_array_size(labels) > MAX_LABELS)
        return fail(error, ERROR_INVALID, "must be a list of at most %d names", MAX_LABELS);

    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        if (!label || !g_regex_match_simple(LABEL, label, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0))
            return fail(error, ERROR_INVALID,
                        "must hold names of up to 64 letters, digits, '.', '_', '=' and '-'");
    }
    return true;
}

static int compare(const void *one, const void *other)
{
    return g_strcmp0(*(char *const *)one, *(char *const *)other);
}

GStrv labels_sort(const json_t *labels)
{
    GPtrArray *sorted = g_ptr_array_new();

    for (size_t i = 0; i < json_array_size(labels); i++) {
        g_autofree char *label = g_ascii_strdown(json_string_value(json_array_get(labels, i)), -1);
        if (!g_ptr_array_find_with_equal_func(sorted, label, g_str_equal, NULL))
            g_ptr_array_add(sorted, g_steal_pointer(&label));
    }
    g_ptr_array_sort(sorted, compare);
    g_ptr_array_add(sorted, NULL);
    return (GStrv)g_ptr_array_free(sorted, FALSE);
}
