#include "core/recipe/matrix.h"

#include "core/labels.h"

#include <string.h>

#define VARIABLE "^[A-Za-z_][A-Za-z0-9_]*$"
#define VARIANT_NAME "^[^][:cntrl:][]{1,60}$"
#define MAX_AXES 32
#define MAX_ENV_SIZE (16 << 10)

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY, 0);
}

static Variant *variant_new(GPtrArray *list)
{
    Variant *variant = g_new0(Variant, 1);
    variant->env = json_object();
    g_ptr_array_add(list, variant);
    return variant;
}

static void variant_free(void *data)
{
    Variant *variant = data;
    g_free(variant->name);
    g_free(variant->build);
    json_decref(variant->env);
    json_decref(variant->labels);
    g_free(variant);
}

static const Variant *find(const GPtrArray *variants, const char *name)
{
    for (guint i = 0; variants && i < variants->len; i++)
        if (g_strcmp0(((Variant *)variants->pdata[i])->name, name) == 0)
            return variants->pdata[i];
    return NULL;
}

static bool read_label(Yaml value, void *into, GError **error)
{
    const char *text = yaml_text(value, error);
    return text && json_array_append_new(into, json_text(text)) == 0;
}

bool matrix_read_labels(Yaml value, void *into, GError **error)
{
    json_t *labels = *(json_t **)into = json_array();

    g_autoptr(GError) cause = NULL;
    return yaml_read_items(value, MAX_LABELS, read_label, labels, error) &&
           (labels_check(labels, &cause) || yaml_fail(error, value, "labels %s", cause->message));
}

bool matrix_read_group(Yaml value, void *into, GError **error)
{
    if (!yaml_read_text(value, into, error))
        return false;

    g_autofree char *typed = *(char **)into;
    *(char **)into = g_ascii_strdown(typed, -1);
    return label_is_valid(typed) || yaml_fail(error, value, "a group's name has " LABEL_RULE);
}

bool matrix_read_split(Yaml value, void *into, GError **error)
{
    const char *text = yaml_text(value, error);
    if (!text)
        return false;

    guint64 count;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_SPLIT, &count, NULL))
        return yaml_fail(error, value, "split must be a number of parts from 1 to %d", MAX_SPLIT);
    *(guint *)into = count;
    return true;
}

static bool read_variable(Yaml value, void *into, GError **error)
{
    if (!matches(VARIABLE, value.key))
        return yaml_fail(error, value, "'%s' cannot be the name of a variable", value.key);

    const char *text = yaml_text(value, error);
    return text && json_object_set_new(into, value.key, json_text(text)) == 0;
}

static bool read_env(Yaml value, void *into, GError **error)
{
    return yaml_read_pairs(value, read_variable, *(json_t **)into, error);
}

/* Plain text is a value for the variable that names the axis. */
static bool read_choice(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "name", yaml_read_text, offsetof(Variant, name), true },
        { "env", read_env, offsetof(Variant, env), false },
        { "build", yaml_read_text, offsetof(Variant, build), false },
        { "labels", matrix_read_labels, offsetof(Variant, labels), false },
        { 0 },
    };

    Variant *choice = variant_new(into);
    bool is_text = value.node->type == YAML_SCALAR_NODE;
    if (is_text &&
        !(read_variable(value, choice->env, error) && yaml_read_text(value, &choice->name, error)))
        return false;

    value.key = "a variant";
    if (!is_text && !yaml_read_fields(value, fields, choice, error))
        return false;

    return matches(VARIANT_NAME, choice->name) ||
           yaml_fail(error, value,
                     "a variant's name is one line of up to 60 characters, without [ or ]; write"
                     " {name: ..., env: ...} to give it one");
}

static bool read_named_choice(Yaml value, void *into, GError **error)
{
    if (value.node->type == YAML_SCALAR_NODE)
        return yaml_fail(error, value,
                         "say what the variants differ in, as in 'variants: {CC: [gcc, clang]}'");
    return read_choice(value, into, error);
}

static bool add_to(Variant *variant, const Variant *choice, Yaml place, GError **error)
{
    const char *name;
    json_t *text;
    json_object_foreach(choice->env, name, text) {
        if (json_object_get(variant->env, name))
            return yaml_fail(error, place, "two axes of variants set %s", name);
        json_object_set(variant->env, name, text);
    }

    if (variant->build && choice->build)
        return yaml_fail(error, place, "two axes of variants set build");
    if (choice->build)
        variant->build = g_strdup(choice->build);

    g_autofree char *before = variant->name;
    variant->name = g_strconcat(before ? before : "", before ? ", " : "", choice->name, NULL);

    if (choice->labels && !variant->labels)
        variant->labels = json_array();
    json_array_extend(variant->labels, choice->labels);
    return true;
}

static bool check_variant(const GPtrArray *variants, const Variant *variant, Yaml place,
                          GError **error)
{
    g_autofree char *exports = variant_command(variant, "");

    if (find(variants, variant->name) != variant)
        return yaml_fail(error, place, "two variants are named '%s'", variant->name);
    if (variants->len > MAX_VARIANTS)
        return yaml_fail(error, place, "there are more than %d variants", MAX_VARIANTS);
    if (json_array_size(variant->labels) > MAX_LABELS)
        return yaml_fail(error, place, "a variant has more than %d labels", MAX_LABELS);
    return strlen(exports) <= MAX_ENV_SIZE ||
           yaml_fail(error, place, "a variant's variables take more than 16 KiB");
}

/* Replaces each variant so far with one for each choice. */
static bool multiply(Yaml axis, YamlReader read, GPtrArray **variants, GError **error)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(variant_free);
    if (!yaml_read_items(axis, MAX_VARIANTS, read, choices, error))
        return false;
    if (choices->len == 0)
        return yaml_fail(error, axis, "%s is an empty list", axis.key);

    g_autoptr(GPtrArray) before = *variants;
    *variants = g_ptr_array_new_with_free_func(variant_free);

    for (guint i = 0; i < (before ? before->len : 1) * choices->len; i++) {
        Variant *variant = variant_new(*variants);
        if ((before && !add_to(variant, before->pdata[i / choices->len], axis, error)) ||
            !add_to(variant, choices->pdata[i % choices->len], axis, error) ||
            !check_variant(*variants, variant, axis, error))
            return false;
    }
    return true;
}

static bool read_axis(Yaml value, void *into, GError **error)
{
    return multiply(value, read_choice, into, error);
}

bool matrix_read_variants(Yaml value, void *into, GError **error)
{
    if (value.node->type != YAML_MAPPING_NODE)
        return multiply(value, read_named_choice, into, error);
    if (value.node->data.mapping.pairs.top - value.node->data.mapping.pairs.start > MAX_AXES)
        return yaml_fail(error, value, "variants has more than %d axes", MAX_AXES);
    return yaml_read_pairs(value, read_axis, into, error);
}

void matrix_clear(Matrix *matrix)
{
    g_clear_pointer(&matrix->variants, g_ptr_array_unref);
    json_decref(matrix->labels);
    json_decref(matrix->suite);
}

const Variant *matrix_find(const Matrix *matrix, const char *name)
{
    return find(matrix->variants, name);
}

char *variant_command(const Variant *variant, const char *line)
{
    if (!line)
        return NULL;

    /* Sorted, so that their order in the file is no part of a benchmark's definition. */
    g_autoptr(GList) names = NULL;
    for (void *each = json_object_iter(variant->env); each;
         each = json_object_iter_next(variant->env, each))
        names = g_list_prepend(names, (char *)json_object_iter_key(each));
    names = g_list_sort(names, (GCompareFunc)strcmp);

    GString *command = g_string_new(NULL);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *quoted = g_shell_quote(json_get_text(variant->env, name->data));
        g_string_append_printf(command, "export %s=%s; ", (char *)name->data, quoted);
    }
    return g_string_free(g_string_append(command, line), FALSE);
}

char *variant_rename(const char *variant, const char *benchmark)
{
    return g_strdup_printf("%s [%s]", benchmark, variant);
}
