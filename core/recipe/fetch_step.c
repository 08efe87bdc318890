#include "core/recipe/fetch_step.h"

#include "core/digest.h"

#define MAX_INPUTS 200

static bool read_input(Yaml value, void *into, GError **error)
{
    g_autofree char *pattern = NULL;
    if (!yaml_read_text(value, &pattern, error))
        return false;
    if (g_regex_match_simple("^/|(^|/)\\.\\.(/|$)", pattern, 0, 0))
        return yaml_fail(error, value, "an input must lie within the checkout, not at '%.200s'",
                         pattern);

    /* Without "./" or a last slash. In a pathspec one star crosses folders, and "**" is no more. */
    g_autofree char *path = g_canonicalize_filename(pattern, "/");
    g_autoptr(GString) spec = g_string_new(path[1] ? path + 1 : "*");
    g_string_replace(spec, "**/", "*", 0);
    g_strv_builder_add(into, spec->str);
    return true;
}

static bool read_inputs(Yaml value, void *into, GError **error)
{
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    bool is_read = yaml_read_items(value, MAX_INPUTS, read_input, patterns, error);
    *(GStrv *)into = g_strv_builder_end(patterns);
    return is_read;
}

bool fetch_step_read(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "run", yaml_read_text, offsetof(FetchStep, run), true },
        { "inputs", read_inputs, offsetof(FetchStep, inputs), false },
        { 0 },
    };

    FetchStep *step = into;
    if (value.node->type == YAML_SCALAR_NODE)
        return yaml_read_text(value, &step->run, error);
    return yaml_read_fields(value, fields, step, error);
}

void fetch_step_clear(FetchStep *step)
{
    g_free(step->run);
    g_strfreev(step->inputs);
}

char *fetch_step_digest(const FetchStep *step)
{
    g_autofree char *inputs = step->inputs ? g_strjoinv("\n", step->inputs) : g_strdup("");
    return digest_texts(step->run ? step->run : "", inputs, NULL);
}
