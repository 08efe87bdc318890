/* perf_stat.c - perf stat's totals: separated (-x), as JSON lines (-j), or as it prints them for
 * people. Each run of a command in a file is a sample.
 *
 *     4.43,msec,task-clock:u,4427214,100.00,0.914,CPUs utilized
 */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

#define BENCHMARK "perf-stat"
#define HEADING "Performance counter stats for"
#define ELAPSED "seconds time elapsed"
#define SEPARATORS ",;\t|: "
#define MAX_FIELDS 32

/* Some versions give the clocks no unit: old ones print ms with decimals, and new ones whole ns. */
static const char *unit_of(const char *event, const char *printed, bool has_decimals)
{
    bool is_clock = g_str_has_prefix(event, "task-clock") || g_str_has_prefix(event, "cpu-clock");
    return *printed || !is_clock ? printed : has_decimals ? "ms" : "ns";
}

static void add_event(Notebook *notebook, const char *benchmark, const char *event,
                      const char *unit, Number number)
{
    unit = unit_of(event, unit, number.step < 1);

    /* perf adds the u by itself where it may not count the kernel. */
    g_autofree char *name = g_strdup(event);
    word_cut_suffix(name, ":u");

    const char *metric = g_str_equal(name, "task-clock")      ? METRIC_CPU_TIME
                         : g_str_equal(name, "duration_time") ? METRIC_WALL_TIME
                                                              : name;

    bool is_time = !isnan(word_nanoseconds(unit));
    notebook_add(notebook,
                 (Entry){ .benchmark = benchmark,
                          .metric = notebook_name_apart(notebook, metric, event),
                          .unit = is_time ? "ns"
                                  : *unit ? unit
                                          : NULL,
                          .number = number_times(number, is_time ? word_nanoseconds(unit) : 1) });
}

/* perf writes numbers in the user's locale, but groups thousands only in its text for people. */
static Number ungrouped_number(const char *word)
{
    g_autofree char *plain = g_strdelimit(g_strdup(word), ",", '.');
    return word_number(plain);
}

static bool refuse_parts(GError **error)
{
    return fail(error, ERROR_INVALID,
                "the counts are split by interval, CPU or thread; run perf stat without -I, -A and "
                "--per-*");
}

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    static const char *const splits[] = { "interval", "cpu",  "core",  "socket",
                                          "die",      "node", "thread" };
    for (size_t i = 0; i < G_N_ELEMENTS(splits); i++)
        if (json_object_get(document.root, splits[i]))
            return refuse_parts(error);

    const char *event = json_get_text(document.root, "event");
    const char *unit = json_get_text(document.root, "unit");
    const json_t *value = json_object_get(document.root, "counter-value");

    /* Here every count has decimals, and no version is old. */
    if (event)
        add_event(notebook, BENCHMARK, event, unit_of(event, unit ? unit : "", false),
                  json_is_string(value) ? ungrouped_number(json_string_value(value))
                                        : document_number(value, 1));
    return true;
}

/* Joins a field to the next, where the separator between them was part of a value. */
static void join_fields(char **fields, const char *separator)
{
    char *joined = g_strconcat(fields[0], separator, fields[1], NULL);
    g_free(fields[0]);
    g_free(fields[1]);
    fields[0] = joined;
    memmove(fields + 1, fields + 2, (g_strv_length(fields + 2) + 1) * sizeof *fields);
}

static bool has_open_slash(const char *event)
{
    return strchr(event, '/') && strchr(event, '/') == strrchr(event, '/');
}

static char **split_fields(const char *text, const char *separator)
{
    char **fields = g_strsplit(text, separator, MAX_FIELDS);
    for (char **field = fields; *field; field++)
        g_strstrip(g_strdelimit(*field, "\"", ' '));

    /* A decimal comma, and the commas in "cpu/event=0x3c,umask=0/". */
    if (g_strv_length(fields) > 2 && *separator == ',' && word_is_digits(fields[0]) &&
        word_is_digits(fields[1]) && *fields[2])
        join_fields(fields, separator);
    while (g_strv_length(fields) > 3 && has_open_slash(fields[2]))
        join_fields(fields + 2, separator);
    return fields;
}

static bool is_amount(const char *field)
{
    return *field == '<' || !isnan(ungrouped_number(field).value);
}

/* Value, unit, event, perhaps a group and the variance, and then for how long and for what share of
 * the time it was counted. Returns how many of the value and those two are numbers. */
static int numbers_in(char **fields)
{
    size_t count = g_strv_length(fields), time = 3;
    if (count < 5 || g_ascii_isdigit(*fields[1]) || !*fields[2] || is_amount(fields[2]))
        return 0;

    while (time + 2 < count && time < 5 && !is_amount(fields[time]))
        time++;
    return is_amount(fields[0]) + is_amount(fields[time]) + is_amount(fields[time + 1]);
}

static bool read_separated(const Line *line, Notebook *notebook, GError **error)
{
    for (const char *at = SEPARATORS; *at; at++) {
        g_auto(GStrv) fields = split_fields(line->text, (char[]){ *at, '\0' });
        bool parts_prose = *at == ' ' || *at == ':';
        int numbers = numbers_in(fields);

        if (numbers == 3) {
            add_event(notebook, BENCHMARK, fields[2], fields[1], ungrouped_number(fields[0]));
            return true;
        }
        if (!parts_prose && fields[0] && numbers_in(fields + 1) == 3)
            return refuse_parts(error);
        if (!parts_prose && numbers == 2 && g_ascii_isdigit(*fields[0]))
            return fail(error, ERROR_INVALID,
                        "the count of %s on line %zu is truncated or malformed", fields[2],
                        line->number);
    }

    bool starts_count = g_ascii_isdigit(*line->text) || *line->text == '<';
    return !(line->is_open && starts_count) ||
           fail_truncated(error, "the count on line %zu does not end", line->number);
}

/* Whatever is neither a digit nor the decimal mark parts the thousands. */
static Number local_number(const char *word, char decimal_mark)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (; *word && !g_ascii_isalpha(*word); word++)
        if (g_ascii_isdigit(*word) || *word == decimal_mark)
            g_string_append_c(plain, *word == decimal_mark ? '.' : *word);
    return word_number(*word ? "" : plain->str);
}

/* "1,204,311  instructions:u  # 3.08 insn per cycle" */
static void read_spaced(const Line *line, const char *benchmark, char decimal_mark,
                        Notebook *notebook)
{
    g_autoptr(GString) value = g_string_new(NULL);
    size_t first = 0, end;
    while (g_ascii_isdigit(*line_word(line, first)) &&
           !isnan(local_number(line->words[first], decimal_mark).value))
        g_string_append(value, line->words[first++]);
    for (end = first; end < line->count && !strchr("#(", *line->words[end]);)
        end++;

    if (end - first == 1 || end - first == 2)
        add_event(notebook, benchmark, line->words[end - 1],
                  end - first == 2 ? line->words[first] : "",
                  local_number(value->str, decimal_mark));
}

/* The heading quotes the command. A process that perf attached to has another id each time. */
static const char *benchmark_of(const Line *heading, Notebook *notebook)
{
    const char *start = strstr(heading->text, HEADING " '"), *end = strrchr(heading->text, '\'');
    g_autofree char *command = start ? g_strndup(start, end - start) : g_strdup("");
    return notebook_name_apart(notebook, BENCHMARK, command);
}

/* The elapsed time closes the block. It alone is sure to show the decimal mark. */
static bool read_block(Line *line, Notebook *notebook, GError **error)
{
    g_auto(Line) last = { .rest = line->rest };
    bool is_closed = false;
    while (!is_closed && line_next(&last))
        is_closed = strstr(last.text, ELAPSED) != NULL;
    if (!is_closed)
        return fail_truncated(error, "the counts from line %zu have no elapsed time", line->number);

    const char *benchmark = benchmark_of(line, notebook);
    char decimal_mark = strchr(last.words[0], ',') ? ',' : '.';
    bool has_duration = false;
    while (line_next(line) && line->rest < last.rest) {
        has_duration |= strstr(line->text, " duration_time") != NULL;
        read_spaced(line, benchmark, decimal_mark, notebook);
    }

    if (!has_duration)
        add_event(notebook, benchmark, "duration_time", "s",
                  local_number(last.words[0], decimal_mark));
    return true;
}

bool parse_perf_stat(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = { .marks = { "\"counter-value\"" }, .read = read_document };
    if (!documents_read(input.text, &kind, notebook, error))
        return false;

    g_auto(Line) line = { .rest = input.text };
    while (line_next(&line)) {
        bool is_heading = strstr(line.text, HEADING) != NULL;
        if (is_heading ? !read_block(&line, notebook, error)
                       : !read_separated(&line, notebook, error))
            return false;
    }
    return true;
}
