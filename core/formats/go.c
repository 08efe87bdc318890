/* go.c - what go test -bench prints.
 *
 *     pkg: example.com/codec
 *     BenchmarkEncode-8      10152       675.8 ns/op     6060.61 MB/s
 *
 * The name is printed before the case runs and the numbers after it, so whatever the case prints
 * comes between them. With -json, the same text comes in pieces, each in an event of its own.
 */
#include "core/formats/parsers.h"
#include "core/json.h"

#include <string.h>

#define FAILURE "--- FAIL: "

typedef struct {
    const char *name;
    const char *unit; /* NULL for a failure. */
    Number number;
    double iterations;
} Finding;

typedef struct {
    GArray *findings;    /* Their names are not settled until all have been seen. */
    GStringChunk *texts; /* Theirs. */
    GTree *directions;   /* From unit to "higher" or "lower", where the text says. */
    size_t name_bytes;
    char *package;      /* With a dot after it. */
    char *running;      /* The case whose numbers are still to come. */
    bool follows_goos;  /* go test's own heading is "goos:" and then "goarch:". */
    bool needs_closing; /* A package has started, and neither passed nor failed. */
    bool has_failure;   /* In this package. */
} Run;

static void run_clear(Run *run)
{
    g_array_unref(run->findings);
    g_string_chunk_free(run->texts);
    g_tree_unref(run->directions);
    g_free(run->package);
    g_free(run->running);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static const char *full_name(Run *run, const char *name)
{
    g_autofree char *full = g_strconcat(run->package ? run->package : "", name, NULL);
    size_t length = strnlen(full, 2 * (size_t)MAX_RESULT_NAME);

    run->name_bytes += length;
    return g_string_chunk_insert_len(run->texts, full, (gssize)length);
}

static void add_failure(Run *run, const char *name)
{
    Finding finding = { .name = full_name(run, name) };
    g_array_append_val(run->findings, finding);
    run->has_failure = true;
}

/* A case that started and gave no numbers has crashed. */
static void give_up_running(Run *run)
{
    if (run->running)
        add_failure(run, run->running);
    g_clear_pointer(&run->running, g_free);
}

static bool is_value(const char *word)
{
    static const char *const others[] = { "NaN", "+Inf", "-Inf", NULL };
    return word_is_number(word) || g_strv_contains(others, word);
}

/* Where the pairs of value and unit that end the line start. */
static size_t first_pair(const Line *line)
{
    size_t first = line->count;
    while (first > 2 && is_value(line->words[first - 2]) && !is_value(line->words[first - 1]))
        first -= 2;
    return first;
}

/* The name of the case that this line starts, or NULL. A tab follows it; only a line that is
 * nothing but a result can do without. */
static char *name_in(const Line *line)
{
    const char *raw = line->raw;
    bool is_plain = line->count >= 4 && first_pair(line) == 2 && word_is_digits(line->words[1]);
    size_t length = strcspn(raw, "\t\n");
    if (!is_plain && raw[length] != '\t')
        return NULL;

    g_autofree char *field = is_plain ? g_strdup(line->words[0]) : g_strndup(raw, length);
    const char *space = strrchr(g_strchomp(field), ' ');
    const char *name = strstr(space ? space : field, "Benchmark");
    return name && !g_ascii_islower(name[strlen("Benchmark")]) ? g_strdup(name) : NULL;
}

static bool is_cut_unit(const char *unit)
{
    static const char *const units[] = { "ns/op", "MB/s", "B/op", "allocs/op" };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_prefix(units[i], unit) && !g_str_equal(units[i], unit))
            return true;
    return false;
}

static void read_numbers(Run *run, const Line *line, bool has_name)
{
    size_t first = first_pair(line);
    const char *iterations = line->words[first - 1];
    bool is_plain = has_name && first == 2 && word_is_digits(iterations);
    bool ends_talk = g_ascii_isdigit(iterations[strlen(iterations) - 1]) &&
                     strchr(line->text, '\t') && strstr(line->text, " ns/op");

    /* While a case panics, go test may yet print it with no iterations. */
    if (first == line->count || !(is_plain || ends_talk) || g_str_equal(iterations, "0") ||
        (line->is_open && is_cut_unit(line->words[line->count - 1])))
        return;

    Finding finding = { full_name(run, run->running), .iterations = word_number(iterations).value };
    for (size_t i = first; i < line->count; i += 2) {
        finding.unit = g_string_chunk_insert(run->texts, line->words[i + 1]);
        finding.number = word_number(line->words[i]);
        g_array_append_val(run->findings, finding);
    }
    g_clear_pointer(&run->running, g_free);
}

/* "PASS" or "FAIL" comes from the test program, and then "ok PACKAGE" or "FAIL PACKAGE" from go. */
static void close_package(Run *run, const Line *line)
{
    give_up_running(run);
    run->needs_closing = false;
    if (line->count == 1)
        return;

    g_clear_pointer(&run->package, g_free);
    if (g_str_equal(line->words[0], "FAIL") && !run->has_failure)
        add_failure(run, line->words[1]);
    run->has_failure = false;
}

static bool is_closing(const Line *line)
{
    if (line->count == 1)
        return g_str_has_suffix(line->text, "PASS") || g_str_equal(line->words[0], "FAIL");
    return g_str_has_prefix(line->text, "ok  \t") || g_str_has_prefix(line->text, "FAIL\t") ||
           (g_str_equal(line->words[0], "ok") && line->count == 3 &&
            g_ascii_isdigit(*line->words[2]) && g_str_has_suffix(line->words[2], "s"));
}

static void read_case(Run *run, const Line *line)
{
    char *name = name_in(line);
    if (name) {
        give_up_running(run);
        run->running = name;
    }

    const char *failure = strstr(line->text, FAILURE);
    if (failure) {
        failure += strlen(FAILURE);
        g_autofree char *failed = g_strndup(failure, strcspn(failure, " \t"));
        add_failure(run, failed);
    }

    if (failure || strstr(line->text, "--- SKIP: "))
        g_clear_pointer(&run->running, g_free);
    else if (run->running)
        read_numbers(run, line, name != NULL);
}

/* "Unit hits/op better=higher" holds for the whole text. */
static void read_unit(Run *run, const Line *line)
{
    for (size_t i = 2; i < line->count; i++)
        if (g_str_equal(line->words[i], "better=higher") ||
            g_str_equal(line->words[i], "better=lower"))
            g_tree_insert(run->directions, g_strdup(line->words[1]),
                          g_strdup(line->words[i] + strlen("better=")));
}

static void read_line(Run *run, const Line *line)
{
    if (line->count == 2 && g_str_equal(line->words[0], "pkg:")) {
        give_up_running(run);
        g_free(run->package);
        run->package = g_strdup_printf("%.*s.", MAX_RESULT_NAME, line->words[1]);
    } else if (g_str_equal(line->words[0], "Unit") && strstr(line->text, " better=")) {
        read_unit(run, line);
    } else if (is_closing(line)) {
        close_package(run, line);
    } else {
        read_case(run, line);
    }

    run->needs_closing |= run->follows_goos && g_str_equal(line->words[0], "goarch:");
    run->follows_goos = strstr(line->text, "goos: ") != NULL;
    if (g_str_has_prefix(line->text, "panic: ") && run->running) {
        give_up_running(run);
        run->needs_closing = false;
    }
}

/* The "-8" that all results end in, or NULL. Where they differ, it may be part of a name. */
static char *shared_suffix(const GArray *findings)
{
    const char *shared = NULL;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        const char *suffix = strrchr(finding->name, '-');
        if (!finding->unit)
            continue;
        if (!suffix || !word_is_digits(suffix + 1) || (shared && !g_str_equal(shared, suffix)))
            return NULL;
        shared = suffix;
    }
    return g_strdup(shared);
}

static void enter_findings(const Run *run, Notebook *notebook)
{
    const GArray *findings = run->findings;
    g_autofree char *suffix = shared_suffix(findings);
    g_autoptr(GString) name = g_string_new(NULL);
    const char *last = NULL;

    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = &g_array_index(findings, Finding, i);
        if (finding->name != last) {
            last = finding->name;
            g_string_assign(name, last);
            word_cut_suffix(name->str, suffix ? suffix : "");
        }

        bool is_time = g_strcmp0(finding->unit, "ns/op") == 0;
        if (!finding->unit)
            notebook_fail(notebook, name->str, NULL);
        else
            notebook_add(notebook, (Entry){ .benchmark = name->str,
                                            .metric = is_time ? METRIC_WALL_TIME : finding->unit,
                                            .better = g_tree_lookup(run->directions, finding->unit),
                                            .number = finding->number,
                                            .iterations = finding->iterations });
    }
}

/* The text with each event of -json replaced by what it printed. */
static char *without_events(const char *text)
{
    GString *plain = g_string_new(NULL);

    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';

        g_autoptr(json_t) event = *text == '{' ? json_parse(text, length, NULL) : NULL;
        if (!json_get_text(event, "Action"))
            g_string_append_len(plain, text, (gssize)length);
        else if (json_get_text(event, "Output"))
            g_string_append(plain, json_get_text(event, "Output"));
        text += length;
    }
    return g_string_free(plain, FALSE);
}

bool parse_go(Input input, Notebook *notebook, GError **error)
{
    g_auto(Run) run = { .findings = g_array_new(FALSE, FALSE, sizeof(Finding)),
                        .texts = g_string_chunk_new(MAX_RESULT_NAME),
                        .directions = word_tree_new(g_free) };

    g_autofree char *text = without_events(input.text);
    g_auto(Line) line = { .rest = text };
    while (line_next(&line)) {
        read_line(&run, &line);
        if (run.name_bytes > (size_t)MAX_NAMES_MIB << 20)
            return fail(error, ERROR_TOO_LARGE,
                        "there are more than %d MiB of names; split the file", MAX_NAMES_MIB);
    }

    if (run.running)
        return fail_truncated(error, "%s starts, and its result does not end", run.running);
    if (run.needs_closing)
        return fail_truncated(error, "the last package has no PASS, FAIL or ok line");

    enter_findings(&run, notebook);
    return true;
}
