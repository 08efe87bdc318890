#include "core/recipe/draft.h"

#include "core/text.h"

#define MAX_NAME 45 /* In characters, of up to four bytes each. */

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->name);
    g_free(candidate->run);
    g_free(candidate->other_run);
    g_free(candidate->program);
    g_free(candidate->goal);
    g_free(candidate->remark);
    g_free(candidate);
}

Draft *draft_new(void)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){
        .fetch = g_ptr_array_new_with_free_func(g_free),
        .build = g_ptr_array_new_with_free_func(g_free),
        .inputs = g_ptr_array_new_with_free_func(g_free),
        .benchmarks = g_ptr_array_new_with_free_func(candidate_free),
    };
    return draft;
}

void draft_free(Draft *draft)
{
    g_ptr_array_unref(draft->fetch);
    g_ptr_array_unref(draft->build);
    g_ptr_array_unref(draft->inputs);
    g_ptr_array_unref(draft->benchmarks);
    g_free(draft);
}

void draft_add(GPtrArray *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(list, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static gboolean has_name(const void *candidate, const void *name)
{
    return g_str_equal(((const Candidate *)candidate)->name, name);
}

Candidate *draft_add_benchmark(Draft *draft, const char *name, char *run, const char *harness)
{
    g_autofree char *caption = text_caption(name, MAX_NAME);
    const char *stem = *g_strstrip(caption) ? caption : "benchmark";

    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){ .name = g_strdup(stem), .harness = harness };
    candidate->run = run;

    for (guint number = 2;
         g_ptr_array_find_with_equal_func(draft->benchmarks, candidate->name, has_name, NULL);
         number++) {
        g_free(candidate->name);
        candidate->name = g_strdup_printf("%s-%u", stem, number);
    }
    g_ptr_array_add(draft->benchmarks, candidate);
    return candidate;
}

guint draft_count_benchmarks(const Draft *draft)
{
    guint count = 0;
    for (guint i = 0; i < draft->benchmarks->len; i++)
        count += !((const Candidate *)draft->benchmarks->pdata[i])->is_off;
    return count;
}

static char *join(const GPtrArray *texts, const char *joint)
{
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(joined, "%s%s", i ? joint : "", (char *)texts->pdata[i]);
    return g_string_free(joined, FALSE);
}

char *draft_join(const GPtrArray *commands)
{
    return join(commands, " && ");
}

char *shell_word(const char *text)
{
    bool is_bare = g_regex_match_simple("^[\\w./=:,+@%-]+\\z", text, G_REGEX_RAW, 0);
    return is_bare ? g_strdup(text) : g_shell_quote(text);
}

static bool is_one_line(const char *text)
{
    g_autofree char *line = text_one_line(text);
    return g_str_equal(line, text);
}

static void print_quoted(GString *text, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);

    g_string_append_c(text, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            g_string_append_c(text, '\\');

        if (character == ' ' || (g_unichar_isgraph(character) && !g_unichar_isspace(character)))
            g_string_append_unichar(text, character);
        else
            g_string_append_printf(text, "\\U%08X", character);
    }
    g_string_append_c(text, '"');
}

/* Plain text must not look like a number, a flag or a mapping. */
static bool is_plain(const char *value)
{
    return is_one_line(value) && g_regex_match_simple("^([A-Za-z_/(]|\\./)", value, 0, 0) &&
           !g_regex_match_simple("(?i): | #|[: ]$|^(null|true|false|yes|no|on|off)$", value, 0, 0);
}

static void print_value(GString *text, const char *lead, const char *key, const char *value)
{
    g_string_append_printf(text, "%s%s", lead, key);
    if (is_plain(value))
        g_string_append(text, value);
    else
        print_quoted(text, value);
    g_string_append_c(text, '\n');
}

static void print_commands(GString *text, const char *lead, const char *key,
                           const GPtrArray *commands)
{
    g_autofree char *line = draft_join(commands);
    if (!is_one_line(line) || (commands->len == 1 && is_plain(line))) {
        print_value(text, lead, key, line);
        return;
    }

    g_autofree char *joint = g_strconcat(" &&\n  ", lead, NULL), *lines = join(commands, joint);
    g_string_append_printf(text, "%s%s|\n%s  %s\n", lead, key, lead, lines);
}

static void print_benchmark(GString *text, const Candidate *candidate)
{
    const char *lead = candidate->is_off ? "  # " : "  ";
    if (candidate->remark) {
        g_autofree char *remark = text_one_line(candidate->remark);
        g_string_append_printf(text, "  # %s\n", remark);
    }

    print_value(text, lead, "- name: ", candidate->name);
    print_value(text, lead, "  run: ", candidate->run);
    if (candidate->harness)
        print_value(text, lead, "  harness: ", candidate->harness);
}

char *draft_print(const Draft *draft)
{
    GString *text = g_string_new("# How tare builds this project, and what it measures.\n");
    if (draft->fetch->len > 0) {
        g_string_append(text, "fetch:\n");
        print_commands(text, "  ", "run: ", draft->fetch);
        g_string_append(text, draft->inputs->len > 0 ? "  inputs:\n" : "");
        for (guint i = 0; i < draft->inputs->len; i++)
            print_value(text, "    ", "- ", draft->inputs->pdata[i]);
    }
    if (draft->build->len > 0)
        print_commands(text, "", "build: ", draft->build);

    g_string_append(text, "benchmarks:\n");
    for (guint i = 0; i < draft->benchmarks->len; i++)
        print_benchmark(text, draft->benchmarks->pdata[i]);
    if (draft->benchmarks->len == 0)
        g_string_append(text, "  # Any command that does a fixed amount of work will do.\n"
                              "  # - name: parse\n  #   run: ./program input.txt\n");
    return g_string_free(text, FALSE);
}
