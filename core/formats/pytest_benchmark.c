/* pytest_benchmark.c - pytest-benchmark's JSON, or else its tables.
 *
 *     Name (time in us)        Min             Median         Rounds  Iterations
 *     --------------------------------------------------------------------------
 *     test_sort[10]         8.0862 (1.0)       8.2714 (1.0)        8           5
 *     --------------------------------------------------------------------------
 */
#include "core/formats/documents.h"
#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

#define HEAD "Name (time in "
#define HEAD_WORDS 4

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    size_t i;
    json_t *test;
    json_array_foreach(json_object_get(document.root, "benchmarks"), i, test) {
        const json_t *stats = json_object_get(test, "stats");
        Entry entry = { .benchmark = json_get_text(test, "fullname"), .metric = METRIC_WALL_TIME };
        if (!entry.benchmark || !stats)
            return fail(error, ERROR_INVALID, "benchmark %zu has no fullname or no stats", i + 1);

        entry.iterations = json_get_number(stats, "iterations");
        if (!document_add_samples(notebook, entry, json_object_get(stats, "data"), 1e9)) {
            entry.iterations *= json_get_number(stats, "rounds");
            document_add_samples(notebook, entry, json_object_get(stats, "median"), 1e9);
        }
    }
    return true;
}

/* The words of a line's last cells, from the right, without the notes in brackets that follow
 * some. Returns how many words come before them. */
static size_t take_cells(const Line *line, size_t first, size_t limit, GPtrArray *cells)
{
    size_t end = line->count;
    for (; end > first && cells->len < limit; end--)
        if (*line->words[end - 1] != '(')
            g_ptr_array_add(cells, g_strdup(line->words[end - 1]));
    return end;
}

static const char *cell_under(GPtrArray *titles, GPtrArray *cells, const char *title)
{
    guint index;
    bool is_there = g_ptr_array_find_with_equal_func(titles, title, g_str_equal, &index);
    return is_there && index < cells->len ? cells->pdata[index] : "";
}

static bool read_row(const Line *line, GPtrArray *titles, double nanoseconds, Notebook *notebook,
                     GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = line_join(line, 0, take_cells(line, 1, titles->len, cells));

    const char *time = "";
    for (const char **title = (const char *[]){ "Median", "Mean", "Min", NULL }; *title && !*time;)
        time = cell_under(titles, cells, *title++);

    Entry entry = {
        .benchmark = name,
        .metric = METRIC_WALL_TIME,
        .number = number_times(word_grouped_number(time), nanoseconds),
        .iterations = word_number(cell_under(titles, cells, "Rounds")).value *
                      word_number(cell_under(titles, cells, "Iterations")).value,
    };
    if (cells->len < titles->len || isnan(entry.number.value))
        return fail(error, ERROR_INVALID,
                    "line %zu is truncated, or has no median, mean or minimum", line->number);

    /* Rows are sorted by time, so not even their order tells two of one name apart. */
    if (notebook_has(notebook, name, entry.metric))
        return fail(error, ERROR_INVALID,
                    "two tests are named '%s'; run pytest with --benchmark-name=long", name);

    notebook_add(notebook, entry);
    return true;
}

static bool read_table(Line *line, Notebook *notebook, GError **error)
{
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    take_cells(line, HEAD_WORDS, G_MAXSIZE, titles);

    const char *unit_word = line_word(line, HEAD_WORDS - 1);
    g_autofree char *unit = g_strndup(unit_word, strcspn(unit_word, ")"));
    size_t start = line->number, rules = 0;

    while (rules < 2 && line_next(line)) {
        if (line->count == 1 && !line->words[0][strspn(line->words[0], "-")])
            rules++;
        else if (!read_row(line, titles, word_nanoseconds(unit), notebook, error))
            return false;
    }
    return rules == 2 || fail_truncated(error, "the table on line %zu does not end", start);
}

/* pytest's summary has "FAILED test_a.py::test_b - why". A table says only "test_b". */
static void read_failure(const Line *line, Notebook *notebook)
{
    size_t end = 2;
    while (end < line->count && !g_str_equal(line->words[end], "-"))
        end++;

    g_autofree char *name = line_join(line, 1, end);
    const char *colons = g_strrstr_len(name, (gssize)strcspn(name, "["), "::");
    bool is_in_table = colons && notebook_has(notebook, colons + 2, METRIC_WALL_TIME);
    notebook_fail(notebook, is_in_table ? colons + 2 : name, NULL);
}

bool parse_pytest_benchmark(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = {
        .marks = { "\"benchmarks\"", "\"machine_info\"" },
        .read = read_document,
    };
    if (!documents_read(input.text, &kind, notebook, error))
        return false;

    bool has_json = !notebook_is_empty(notebook), is_summary = false;
    g_auto(Line) line = { .rest = input.text };

    while (line_next(&line)) {
        const char *first = line.words[0];
        if (*first == '=')
            is_summary = strstr(line.text, "short test summary info") != NULL;
        else if (is_summary && (g_str_equal(first, "FAILED") || g_str_equal(first, "ERROR")))
            read_failure(&line, notebook);
        else if (!has_json && g_str_has_prefix(line.text + strspn(line.text, " \t"), HEAD) &&
                 !read_table(&line, notebook, error))
            return false;
    }
    return true;
}
