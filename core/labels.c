#include "core/labels.h"

#include <string.h>

static const char *label_at(const json_t *labels, size_t index)
{
    return json_string_value(json_array_get(labels, index));
}

bool label_is_valid(const char *label)
{
    size_t length = strspn(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._=-");
    return g_ascii_isalnum(*label) && !label[length] && length <= 64;
}

bool worker_name_is_valid(const char *name)
{
    size_t length = 0;
    while (g_ascii_isgraph(name[length]))
        length++;
    return length > 0 && length <= 100 && !name[length];
}

bool labels_check(const json_t *labels, GError **error)
{
    if (!json_is_array(labels) || json_array_size(labels) > MAX_LABELS)
        return fail(error, ERROR_INVALID, "must be a list of at most %d names", MAX_LABELS);

    for (size_t i = 0; i < json_array_size(labels); i++)
        if (!label_at(labels, i) || !label_is_valid(label_at(labels, i)))
            return fail(error, ERROR_INVALID, "must hold names of " LABEL_RULE);
    return true;
}

json_t *labels_parse(const char *const *lists, const char *name, GError **error)
{
    g_autoptr(json_t) labels = json_array();

    for (; lists && *lists; lists++) {
        g_auto(GStrv) words = g_strsplit_set(*lists, ", ", -1);
        for (GStrv word = words; *word; word++)
            if (**word)
                json_array_append_new(labels, json_text(*word));
    }

    if (labels_check(labels, error))
        return labels_join(labels, NULL);
    g_prefix_error(error, "%s ", name);
    return NULL;
}

static void add_new(json_t *joined, const json_t *labels)
{
    for (size_t i = 0; i < json_array_size(labels); i++) {
        g_autofree char *label = g_ascii_strdown(label_at(labels, i), -1);
        if (!json_list_has(joined, label))
            json_array_append_new(joined, json_string(label));
    }
}

static int compare_labels(const json_t *a, const json_t *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(json_string_value(a), json_string_value(b));
}

json_t *labels_join(const json_t *one, const json_t *other)
{
    json_t *joined = json_array();
    add_new(joined, one);
    add_new(joined, other);
    json_list_sort(joined, compare_labels, NULL);
    return joined;
}

bool labels_have(const json_t *labels, const char *label)
{
    for (size_t i = 0; i < json_array_size(labels); i++)
        if (g_ascii_strcasecmp(label_at(labels, i), label) == 0)
            return true;
    return false;
}

bool labels_include(const json_t *labels, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(wanted); i++)
        if (!labels_have(labels, label_at(wanted, i)))
            return false;
    return true;
}

char *labels_print(const json_t *labels)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(labels); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", label_at(labels, i));
    return g_string_free(text, FALSE);
}
