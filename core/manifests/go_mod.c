/* go_mod.c - the modules that go.mod requires, each with what replaces it, and the toolchain. */
#include "core/manifests/readers.h"

#include <string.h>

typedef struct {
    json_t *required;     /* From module to version. */
    json_t *replacements; /* From "module" or "module version" to what stands in for it. */
} GoMod;

/* Without quotes or a comment. A parenthesis is a word of its own. */
static GStrv split_words(char *line)
{
    char *comment = strstr(line, "//");
    if (comment)
        *comment = '\0';

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    while (*(line += strspn(line, " \t\r\"`"))) {
        size_t length = MAX(strcspn(line, " \t\r\"`()"), 1);
        g_autofree char *word = g_strndup(line, length);
        g_strv_builder_add(words, word);
        line += length;
    }
    return g_strv_builder_end(words);
}

static void read_directive(GoMod *file, const char *verb, GStrv words)
{
    if (g_str_equal(verb, "go") || g_str_equal(verb, "toolchain")) {
        json_object_set_new(file->required, verb, json_string(words[0]));
    } else if (g_str_equal(verb, "require") && words[1]) {
        json_object_set_new(file->required, words[0], json_string(words[1]));
    } else if (g_str_equal(verb, "replace")) {
        g_autofree char *line = g_strjoinv(" ", words);
        g_auto(GStrv) halves = g_strsplit(line, " => ", 2);
        json_object_set_new(file->replacements, halves[0], json_string(halves[1]));
    }
}

static void read_lines(GoMod *file, const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);
    g_autofree char *block = NULL;

    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) words = split_words(*line);
        if (g_strcmp0(words[0], ")") == 0)
            g_clear_pointer(&block, g_free);
        else if (block && words[0])
            read_directive(file, block, words);
        else if (words[0] && g_strcmp0(words[1], "(") == 0)
            block = words[2] ? NULL : g_strdup(words[0]);
        else if (words[0] && words[1])
            read_directive(file, words[0], words + 1);
    }
}

bool read_go_mod(const char *text, Packages *packages, GError **error G_GNUC_UNUSED)
{
    g_autoptr(json_t) required = json_object(), replacements = json_object();
    read_lines(&(GoMod){ required, replacements }, text);

    const char *name;
    json_t *value;
    json_object_foreach(required, name, value) {
        const char *version = json_string_value(value);
        g_autofree char *exact = g_strconcat(name, " ", version, NULL);
        const char *other =
            json_get_text(replacements, json_object_get(replacements, exact) ? exact : name);

        g_autofree char *shown = g_strconcat(version, other ? " => " : NULL, other, NULL);
        packages_add(packages, name, shown);
    }
    return true;
}
