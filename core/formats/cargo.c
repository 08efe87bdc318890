/* cargo.c - what cargo bench prints, with libtest or with criterion.
 *
 *     test codec::decode ... bench:       3,574.12 ns/iter (+/- 905.20) = 18336 MB/s
 *
 *     Benchmarking decode: Collecting 100 samples in estimated 5.0695 s (308k iterations)
 *     decode                  time:   [3.4623 µs 3.4632 µs 3.4641 µs]
 */
#include "core/formats/parsers.h"
#include "core/strings.h"

#include <math.h>
#include <string.h>

#define ANNOUNCEMENT "Benchmarking "
#define MAX_PASSED_OVER 100 /* Bounds the search for a result's announcement. */

/* A case that criterion said it would run. */
typedef struct {
    char *name;
    double iterations;
} Announced;

typedef struct {
    Notebook *notebook;
    bool is_output;
    char *program;      /* From cargo's last "Running" line. */
    char *above;        /* The line before, where criterion puts a long name. */
    char *running;      /* The libtest case whose outcome is still to come. */
    const char *latest; /* The case that a throughput belongs to. */
    GQueue announced;   /* Those with no result yet, oldest first. */
    bool needs_closing; /* libtest has started, and not summed up. */
    bool has_crashed;
} Run;

static void announced_free(void *data)
{
    Announced *announced = data;
    g_free(announced->name);
    g_free(announced);
}

static void run_clear(Run *run)
{
    g_free(run->program);
    g_free(run->above);
    g_free(run->running);
    g_queue_clear_full(&run->announced, announced_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Two programs can each have a case of one name. Within one run, no case comes twice. */
static void add_time(Run *run, const Line *line, const char *name, Number time, double iterations)
{
    g_autofree char *place = g_strdup_printf("%zu", line->number);
    run->latest = notebook_name_apart(run->notebook, name, run->is_output ? place : run->program);
    notebook_add(run->notebook, (Entry){ .benchmark = run->latest,
                                         .metric = METRIC_WALL_TIME,
                                         .number = time,
                                         .iterations = iterations });
}

static void add_metric(const Run *run, const char *metric, const char *unit, Number number)
{
    notebook_add(
        run->notebook,
        (Entry){ .benchmark = run->latest, .metric = metric, .unit = unit, .number = number });
}

static bool refuse_line(const Line *line, GError **error)
{
    return fail(error, ERROR_INVALID, "the result on line %zu is truncated or malformed",
                line->number);
}

static size_t find_word_ending(const Line *line, const char *suffix)
{
    size_t after = line->count;
    while (after > 0 && !g_str_has_suffix(line->words[after - 1], suffix))
        after--;
    return after > 0 ? after - 1 : line->count;
}

/* "1,234.5 ns/iter (+/- 6) = 78 MB/s". A harness with another measurement has its own unit. */
static bool read_libtest_result(Run *run, const Line *line, size_t at, GError **error)
{
    Number number = word_grouped_number(line_word(line, at));
    const char *unit = line_word(line, at + 1), *last = line->words[line->count - 1];
    if (isnan(number.value) || !(g_str_has_suffix(last, ")") || g_str_equal(last, "MB/s")))
        return refuse_line(line, error);

    g_autofree char *time_unit = g_strdup(unit);
    double nanoseconds = word_cut_suffix(time_unit, "/iter") ? word_nanoseconds(time_unit) : NAN;
    add_time(run, line, run->running, number_times(number, nanoseconds), 0);

    if (isnan(nanoseconds))
        add_metric(run, unit, NULL, number);
    if (g_str_equal(last, "MB/s"))
        add_metric(run, last, NULL, word_grouped_number(line->words[line->count - 2]));
    return true;
}

static bool read_libtest_outcome(Run *run, const Line *line, GError **error)
{
    size_t label = find_word_ending(line, "bench:");

    if (g_ascii_isdigit(*line_word(line, label + 1))) {
        if (!read_libtest_result(run, line, label + 1, error))
            return false;
    } else if (g_str_has_suffix(line->text, "FAILED") || strstr(line->text, " ... FAILED")) {
        notebook_fail(run->notebook, run->running, NULL);
    } else if (!g_str_has_suffix(line->text, " ok") && !strstr(line->text, " ... ignored")) {
        return true;
    }

    string_replace(&run->running, NULL);
    return true;
}

static void start_libtest_case(Run *run, const char *name, const char *end)
{
    if (run->running && !run->needs_closing)
        notebook_fail(run->notebook, run->running, NULL);
    string_replace(&run->running, g_strstrip(g_strndup(name, MAX(end - name, 0))));
}

/* From "(308k iterations)". */
static double announced_iterations(const Line *line)
{
    char *suffix;
    const char *word = line_word(line, line->count - 2);
    double count = g_ascii_strtod(word + (*word == '('), &suffix);
    return count * (*suffix == 'k' ? 1e3 : *suffix == 'M' ? 1e6 : *suffix == 'B' ? 1e9 : 1);
}

static void read_announcement(Run *run, const Line *line, const char *name)
{
    const char *warming = g_strrstr(name, ": Warming up for ");
    if (warming) {
        Announced *announced = g_new0(Announced, 1);
        announced->name = g_strndup(name, warming - name);
        g_queue_push_tail(&run->announced, announced);
    } else if (run->announced.tail && g_str_has_suffix(name, " iterations)")) {
        ((Announced *)run->announced.tail->data)->iterations = announced_iterations(line);
    }
}

static void fail_oldest_announced(Run *run)
{
    Announced *announced = g_queue_pop_head(&run->announced);
    notebook_fail(run->notebook, announced->name, NULL);
    announced_free(announced);
}

/* Results come in the order of their announcements, so a case that is passed over has failed. The
 * printed name has the program's own text before it, if that ended with no line break. */
static void add_criterion_time(Run *run, const Line *line, const char *printed, Number time)
{
    guint passed = 0;
    GList *link = run->announced.head;
    for (; link && !g_str_has_suffix(printed, ((Announced *)link->data)->name); link = link->next)
        if (++passed == MAX_PASSED_OVER)
            break;

    if (!link || passed == MAX_PASSED_OVER) {
        add_time(run, line, printed, time, 0);
        return;
    }

    while (passed-- > 0)
        fail_oldest_announced(run);
    Announced *announced = g_queue_pop_head(&run->announced);
    add_time(run, line, announced->name, time, announced->iterations);
    announced_free(announced);
}

/* "[low unit estimate unit high unit]" ends the line. */
static Number estimate_of(const Line *line, const char **unit)
{
    bool is_whole = line->count > 6 && g_str_has_suffix(line->text, "]");
    *unit = is_whole ? line->words[line->count - 3] : "";
    return word_number(is_whole ? line->words[line->count - 4] : "");
}

static bool read_criterion_time(Run *run, const Line *line, const char *label, GError **error)
{
    const char *unit;
    Number estimate = estimate_of(line, &unit);

    g_autofree char *name = g_strstrip(g_strndup(line->text, label - line->text));
    if (isnan(estimate.value) || !(*name || run->above))
        return refuse_line(line, error);

    /* A measurement of the project's own has another unit, such as cycles. */
    add_criterion_time(run, line, *name ? name : run->above,
                       number_times(estimate, word_nanoseconds(unit)));
    if (isnan(word_nanoseconds(unit)))
        add_metric(run, unit, NULL, estimate);
    return true;
}

static void read_criterion_throughput(Run *run, const Line *line)
{
    static const char prefixes[] = "KMGT";

    const char *unit;
    Number rate = estimate_of(line, &unit);
    if (!g_str_has_suffix(unit, "/s")) {
        add_metric(run, unit, NULL, rate); /* Such as cycles per byte, of which fewer are better. */
        return;
    }

    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    double factor = prefix ? pow(unit[1] == 'i' ? 1024 : 1000, (double)(prefix - prefixes + 1)) : 1;

    add_metric(run, "throughput", g_str_has_suffix(unit, "B/s") ? "bytes/s" : "1/s",
               number_times(rate, factor));
}

/* Where "LABEL [" is, unless percentages follow: those compare with an earlier run. */
static const char *find_estimate(const Line *line, const char *label)
{
    const char *at = g_strrstr(line->text, label);
    if (!at)
        return NULL;

    const char *bracket = at + strlen(label) + strspn(at + strlen(label), " \t");
    bool is_number = *bracket == '[' && g_ascii_isdigit(bracket[1 + strspn(bracket + 1, " ")]);
    return is_number && !strchr(bracket, '%') ? at : NULL;
}

static bool read_line(Run *run, const Line *line, GError **error)
{
    const char *first = line->words[0], *second = line_word(line, 1);
    const char *test = strstr(line->text, "test "), *dots = test ? strstr(test, " ...") : NULL;
    const char *announcement = strstr(line->text, ANNOUNCEMENT);
    const char *time = find_estimate(line, "time:");

    run->has_crashed |= strstr(line->text, "panicked at") || g_str_equal(first, "error:");

    if (time)
        return read_criterion_time(run, line, time, error);

    if (run->latest && find_estimate(line, "thrpt:")) {
        read_criterion_throughput(run, line);
    } else if (announcement && !dots) {
        read_announcement(run, line, announcement + strlen(ANNOUNCEMENT));
    } else if (g_str_equal(first, "Running") && strstr(line->text, "deps")) {
        string_replace(&run->program, g_strndup(line->words[line->count - 1], MAX_RESULT_NAME));
    } else if (g_str_equal(first, "running") && word_is_digits(second) &&
               g_str_has_prefix(line_word(line, 2), "test")) {
        run->needs_closing = true;
    } else if (strstr(line->text, "test result: ")) {
        run->needs_closing = false;
        string_replace(&run->running, NULL);
    } else if (dots && (test == line->text + strspn(line->text, " \t") || strstr(dots, "bench"))) {
        start_libtest_case(run, test + strlen("test "), dots);
    }
    return !run->running || read_libtest_outcome(run, line, error);
}

static bool finish(Run *run, GError **error)
{
    const Announced *announced = g_queue_peek_head(&run->announced);
    const char *unfinished = run->running ? run->running : announced ? announced->name : NULL;

    if (unfinished && !run->has_crashed)
        return fail_truncated(error, "'%s' starts, and has no result", unfinished);
    if (run->needs_closing && !unfinished)
        return fail_truncated(error, "libtest's closing line, 'test result:', is missing");

    if (run->running)
        notebook_fail(run->notebook, run->running, NULL);
    while (run->announced.length > 0)
        fail_oldest_announced(run);
    return true;
}

bool parse_cargo(Input input, Notebook *notebook, GError **error)
{
    g_auto(Run) run = { .notebook = notebook,
                        .is_output = input.is_output,
                        .program = g_strdup("") };
    g_auto(Line) line = { .rest = input.text };

    while (line_next(&line)) {
        if (!read_line(&run, &line, error))
            return false;
        string_replace(&run.above, g_strstrip(g_strdup(line.text)));
    }
    return finish(&run, error);
}
