#include "core/recipe/subject.h"

#include <string.h>

#define MAX_SUBJECTS 50
#define MAX_NAMES 100
#define MAX_WORD 200

Subject *subject_new(void)
{
    Subject *subject = g_new0(Subject, 1);
    subject->cpus = g_ptr_array_new_with_free_func(g_free);
    subject->functions = g_ptr_array_new_with_free_func(g_free);
    subject->regions = g_ptr_array_new_with_free_func(g_free);
    return subject;
}

void subject_free(void *subject)
{
    Subject *own = subject;
    g_free(own->file);
    g_free(own->triple);
    g_free(own->features);
    g_ptr_array_unref(own->cpus);
    g_ptr_array_unref(own->functions);
    g_ptr_array_unref(own->regions);
    g_free(own);
}

bool subject_is_word(const char *text)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,+-");
    return length > 0 && length <= MAX_WORD && text[length] == '\0';
}

static bool read_word(Yaml value, void *into, GError **error)
{
    return yaml_read_text(value, into, error) &&
           (subject_is_word(*(char **)into) ||
            yaml_fail(error, value, "'%.80s' is no name for %s", *(char **)into, value.key));
}

static bool read_file(Yaml value, void *into, GError **error)
{
    if (!yaml_read_text(value, into, error))
        return false;

    const char *path = *(char **)into;
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    return (*path != '/' && !g_strv_contains((const char *const *)parts, "..")) ||
           yaml_fail(error, value, "file must be a path within the checkout, not '%.200s'", path);
}

static bool add_item(Yaml value, YamlReader read, GPtrArray *list, GError **error)
{
    g_autofree char *name = NULL;
    if (!read(value, &name, error))
        return false;

    if (!g_ptr_array_find_with_equal_func(list, name, g_str_equal, NULL))
        g_ptr_array_add(list, g_steal_pointer(&name));
    return true;
}

static bool read_cpu(Yaml value, void *into, GError **error)
{
    return add_item(value, read_word, into, error);
}

static bool read_name(Yaml value, void *into, GError **error)
{
    return add_item(value, yaml_read_text, into, error);
}

static bool read_cpus(Yaml value, void *into, GError **error)
{
    return yaml_read_items(value, MAX_SUBJECT_CPUS, read_cpu, *(GPtrArray **)into, error);
}

static bool read_names(Yaml value, void *into, GError **error)
{
    return yaml_read_items(value, MAX_NAMES, read_name, *(GPtrArray **)into, error);
}

static bool read_subject(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "file", read_file, offsetof(Subject, file), true },
        { "triple", read_word, offsetof(Subject, triple), false },
        { "cpus", read_cpus, offsetof(Subject, cpus), false },
        { "features", read_word, offsetof(Subject, features), false },
        { "functions", read_names, offsetof(Subject, functions), false },
        { "regions", read_names, offsetof(Subject, regions), false },
        { 0 },
    };

    Subject *subject = subject_new();
    g_ptr_array_add(into, subject);

    value.key = "an item of throughput";
    return yaml_read_fields(value, fields, subject, error);
}

bool subjects_read(Yaml list, void *into, GError **error)
{
    return yaml_read_items(list, MAX_SUBJECTS, read_subject, *(GPtrArray **)into, error);
}
