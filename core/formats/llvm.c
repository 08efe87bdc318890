/* llvm.c - LLVM's timers and statistics as JSON, and its tables of timers.
 *
 * A pass that ran several times has a timer for each, and a build runs many compilers, so all that
 * share a name are summed.
 */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *suffix, *title; /* In the JSON, and above a table's column. */
    const char *metric;
    double factor;
    double step; /* Of the clock behind it. Wall time is a double of seconds since 1970. */
} Quantity;

static const Quantity quantities[] = {
    { "user", "User Time", METRIC_CPU_TIME, 1e9, 1e3 },
    { "sys", "System Time", METRIC_CPU_TIME, 1e9, 1e3 },
    { NULL, "User+System", METRIC_CPU_TIME, 1e9, 1e3 },
    { "wall", "Wall Time", METRIC_WALL_TIME, 1e9, 0x1p-22 * 1e9 },
    { "mem", "Mem", "mem", 1, 0 },
    { "instr", "Instr", METRIC_INSTRUCTIONS, 1, 0 },
};

#define MAX_HEAD 200
#define QUANTITIES G_N_ELEMENTS(quantities)

/* The key is "time.GROUP.NAME.wall" for a timer, and "GROUP.NAME" for a statistic. */
static void read_member(char *key, double value, Notebook *notebook)
{
    char *dot = strrchr(key, '.');
    if (!dot)
        return;

    bool is_timer = g_str_has_prefix(key, "time.") && dot > key + strlen("time.");
    *dot = '\0';
    Entry entry = { .benchmark = key, .metric = dot + 1, .unit = "count", .number.value = value };

    for (const Quantity *it = quantities; is_timer && it < quantities + QUANTITIES; it++)
        if (g_strcmp0(dot + 1, it->suffix) == 0)
            entry = (Entry){ .benchmark = key + strlen("time."),
                             .metric = it->metric,
                             .number = { value * it->factor, it->step } };
    notebook_sum(notebook, entry);
}

static bool holds_only_numbers(json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
        if (!json_is_number(value) && !json_is_null(value))
            return false;
    return true;
}

/* The parsed object has only the last of each repeated key, so this walks its text. */
static bool read_document(Document document, Notebook *notebook, GError **error G_GNUC_UNUSED)
{
    if (!holds_only_numbers(document.root))
        return true;

    const char *at = document.text, *end = at + strlen(at);
    while ((at = strchr(at, '"'))) {
        json_error_t place;
        g_autoptr(json_t) string =
            json_loadb(at, end - at, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &place);
        if (!string)
            break;

        char *after;
        at = strchrnul(at + place.position, ':') + 1;
        double value = g_ascii_strtod(at, &after);

        g_autofree char *key = g_strdup(json_string_value(string));
        read_member(key, after > at ? value : NAN, notebook);
    }
    return true;
}

/* Takes "0.0012 ( 33.5%)", a bare count, or the dashes that stand for a share of nothing. */
static Number take_cell(const Line *line, size_t *index)
{
    const char *word = line_word(line, (*index)++);
    if (g_str_has_prefix(word, "---"))
        return (Number){ 0, 1e-4 };

    if (strchr(word, '.') && *line_word(line, *index) == '(')
        *index += g_str_has_suffix(line_word(line, *index), ")") ? 1 : 2;
    return word_number(word);
}

/* Returns the timer's name, or NULL if the line is no row. */
static char *read_row(const Line *line, const char *head, const char *group, Notebook *notebook)
{
    Number cells[QUANTITIES];
    size_t index = 0, end = line->count;
    for (size_t i = 0; i < QUANTITIES; i++) {
        cells[i].value = NAN;
        if (strstr(head, quantities[i].title) && isnan((cells[i] = take_cell(line, &index)).value))
            return NULL;
    }

    /* The second instance of a pass is "Name #2". */
    if (end > index + 1 && *line->words[end - 1] == '#' && word_is_digits(line->words[end - 1] + 1))
        end--;

    char *name = line_join(line, index, end);
    g_autofree char *benchmark = g_strdup_printf("%s.%s", group, name);

    /* From User+System on: the two before it are its parts. */
    for (size_t i = 2; i < QUANTITIES; i++)
        notebook_sum(notebook, (Entry){ .benchmark = benchmark,
                                        .metric = quantities[i].metric,
                                        .number = number_times(cells[i], quantities[i].factor) });
    return name;
}

static bool read_table(Line *line, const char *group, Notebook *notebook, GError **error)
{
    g_autofree char *head = g_strndup(line->text, MAX_HEAD);

    while (line_next(line)) {
        g_autofree char *name = read_row(line, head, group, notebook);
        if (!name)
            break;
        if (g_str_equal(name, "Total"))
            return true;
    }
    return fail_truncated(error, "the table '%s' stops on line %zu, before its total", group,
                          line->number);
}

/* A group's title stands between two rules, and may have dots around it. */
static bool read_tables(const char *text, Notebook *notebook, GError **error)
{
    g_autofree char *group = g_strdup("timers");
    g_autofree char *above = NULL;
    g_auto(Line) line = { .rest = text };

    while (line_next(&line)) {
        if (above && g_str_has_prefix(line.words[0], "===---")) {
            g_free(group);
            group = g_strndup(above, MAX_RESULT_NAME);
        } else if (strstr(line.text, "-Wall Time-") && !read_table(&line, group, notebook, error)) {
            return false;
        }

        size_t dots = line.count > 2 && g_str_equal(line.words[0], "...");
        g_free(above);
        above = line_join(&line, dots, line.count - dots);
    }
    return true;
}

bool parse_llvm(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = {
        .marks = { "\"time.", "{\n\t\"", ".Num" },
        .repeats_keys = true,
        .read = read_document,
    };

    /* The tables repeat the JSON's timers, with fewer digits. */
    return documents_read(input.text, &kind, notebook, error) &&
           (strstr(input.text, ".wall\"") || read_tables(input.text, notebook, error));
}
