/* google_benchmark.c - Google Benchmark's JSON, or else its table.
 *
 * Both become a list of rows in the shape that the JSON has. A row is one repetition of a case, or
 * an aggregate of them, such as their mean.
 */
#include "core/formats/documents.h"
#include "core/formats/google_table.h"
#include "core/formats/parsers.h"

#include <math.h>
#include <string.h>

/* How the library itself lays out the list of rows. */
#define LIST_START "\n  \"benchmarks\": [\n"
#define ROW_START "    {\n      \"name\": "
#define LIST_END "\n  ]\n}"

static const char *text_of(const json_t *row, const char *key)
{
    const char *text = json_get_text(row, key);
    return text ? text : "";
}

/* What follows "CASE_" in the row's name, or NULL. */
static const char *statistic_of(const json_t *row, const char *name)
{
    const char *whole = text_of(row, "name");
    size_t length = strlen(name);
    return strncmp(whole, name, length) == 0 && whole[length] == '_' ? whole + length + 1 : NULL;
}

/* The table and old JSON do not say which rows are aggregates, and a case may well be named
 * BM_mean. Aggregates come together, from the mean on, and all have one number of iterations. */
static size_t mark_aggregates(json_t *rows, size_t first)
{
    const json_t *mean = json_array_get(rows, first);
    const char *whole = text_of(mean, "name");
    if (json_object_get(mean, "run_type") || !g_str_has_suffix(whole, "_mean"))
        return first + 1;

    g_autofree char *name = g_strndup(whole, strlen(whole) - strlen("_mean"));
    bool has_deviation = false;
    size_t end = first;
    for (json_t *row; (row = json_array_get(rows, end)) && statistic_of(row, name); end++) {
        if (json_get_number(row, "iterations") != json_get_number(mean, "iterations"))
            break;
        has_deviation |= g_str_equal(statistic_of(row, name), "stddev");
    }

    for (size_t i = first; has_deviation && i < end; i++) {
        json_t *row = json_array_get(rows, i);
        json_object_update_new(row, json_pack("{ss ss ss}", "run_type", "aggregate", "run_name",
                                              name, "aggregate_name", statistic_of(row, name)));
    }
    return end;
}

static bool is_counter(const char *key)
{
    static const char *const others[] = {
        "family_index", "per_family_instance_index",
        "repetitions",  "repetition_index",
        "threads",      "iterations",
        "real_time",    "cpu_time",
        "complexity_n", NULL,
    };
    return !g_strv_contains(others, key);
}

static void read_row(json_t *row, Entry entry, double nanoseconds, Notebook *notebook)
{
    entry.metric = METRIC_WALL_TIME;
    document_add_samples(notebook, entry, json_object_get(row, "real_time"), nanoseconds);
    entry.metric = METRIC_CPU_TIME;
    document_add_samples(notebook, entry, json_object_get(row, "cpu_time"), nanoseconds);

    json_t *value;
    json_object_foreach(row, entry.metric, value)
        if (json_is_number(value) && is_counter(entry.metric))
            document_add_samples(notebook, entry, value, 1);
}

/* Two registrations can share a name. */
static const char *case_of(const json_t *row, Notebook *notebook)
{
    const char *name = text_of(row, json_object_get(row, "run_name") ? "run_name" : "name");
    g_autofree char *origin = g_strdup_printf("%g %g", json_get_number(row, "family_index"),
                                              json_get_number(row, "per_family_instance_index"));
    return notebook_name_apart(notebook, name, origin);
}

static bool read_rows(json_t *rows, Notebook *notebook, GError **error)
{
    for (size_t i = 0; i < json_array_size(rows);)
        i = mark_aggregates(rows, i);

    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        bool is_aggregate = g_str_equal(text_of(row, "run_type"), "aggregate");
        if (json_get_flag(row, "skipped") || json_object_get(row, "big_o") ||
            (is_aggregate && !g_str_equal(text_of(row, "aggregate_name"), "median")))
            continue;

        const char *unit = json_object_get(row, "time_unit") ? text_of(row, "time_unit") : "ns";
        Entry entry = { .benchmark = case_of(row, notebook) };
        if (!*entry.benchmark || isnan(word_nanoseconds(unit)))
            return fail(error, ERROR_INVALID, "row %zu lacks a name or a known time unit", i + 1);

        entry.iterations = is_aggregate ? 0 : json_get_number(row, "iterations");
        if (json_get_flag(row, "error_occurred"))
            notebook_fail(notebook, entry.benchmark, NULL);
        else if (!is_aggregate || !notebook_has(notebook, entry.benchmark, METRIC_WALL_TIME))
            read_row(row, entry, word_nanoseconds(unit), notebook);
    }
    return true;
}

static bool read_document(Document document, Notebook *notebook, GError **error)
{
    return read_rows(json_object_get(document.root, "benchmarks"), notebook, error);
}

static void append_rows(GString *clean, const char *start, const char *end)
{
    const char *comma = "", *row;
    while (start < end && (row = memmem(start, end - start, ROW_START, strlen(ROW_START)))) {
        start = row;
        json_decref(document_at(&start));
        g_string_append_len(g_string_append(clean, comma), row, MIN(start, end) - row);
        comma = ",\n";
    }
}

/* The library prints each row as its case ends, so whatever the cases print lands between them.
 * Returns the text without that. */
static char *without_talk_between_rows(const char *text)
{
    GString *clean = g_string_new(NULL);

    for (const char *list, *end; (list = strstr(text, LIST_START)); text = end) {
        const char *rows = list + strlen(LIST_START);

        /* A list that runs into the next was cut short, and must stay so. */
        if (!(end = strstr(rows - 1, LIST_END)) ||
            (end > rows && memmem(rows, end - rows, LIST_START, strlen(LIST_START))))
            break;

        bool is_laid_out = end > rows && memmem(rows, end - rows, ROW_START, strlen(ROW_START));
        g_string_append_len(clean, text, (is_laid_out ? rows : end) - text);
        if (is_laid_out)
            append_rows(clean, rows, end);
    }
    return g_string_free(g_string_append(clean, text), FALSE);
}

bool parse_google_benchmark(Input input, Notebook *notebook, GError **error)
{
    static const DocumentKind kind = {
        .marks = { "\"benchmarks\"" },
        .repeats_keys = true, /* A counter may be named "threads". */
        .read = read_document,
    };

    g_autoptr(json_t) rows = json_array();
    if (strstr(input.text, "\"benchmarks\"") || strstr(input.text, "\"num_cpus\"")) {
        g_autofree char *text = without_talk_between_rows(input.text);
        if (!documents_read(text, &kind, notebook, error))
            return false;
    }
    return !notebook_is_empty(notebook) ||
           (google_table_read(input.text, rows, error) && read_rows(rows, notebook, error));
}
