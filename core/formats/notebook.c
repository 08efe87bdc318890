#include "core/formats/notebook.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#define MAX_VALUES 500000

/* Trees and not hash tables: the names are a stranger's, and could be made to collide. */
struct Notebook {
    Results *results;
    GTree *by_name; /* A set of Measurement. */
    GTree *failed;  /* A set of benchmarks. */
    GTree *voided;  /* A set of benchmark and metric; the metric is empty for all. */
    GTree *names;   /* From name and origin to the name given. */
    GTree *guessed; /* From metric to Guess. */
    GTree *origins; /* From name to how many origins it has. */
    bool has_long_name;
    size_t values, name_bytes; /* So far, with those that failed. */
};

static char *key_of(const char *first, const char *second)
{
    /* No UTF-8 text holds that byte. */
    return g_strconcat(first, "\xFF", second, NULL);
}

static void *look_up(GTree *tree, const char *first, const char *second)
{
    g_autofree char *key = key_of(first, second);
    return g_tree_lookup(tree, key);
}

static int compare_names(const void *left, const void *right)
{
    const Measurement *a = left, *b = right;
    int order = strcmp(a->benchmark, b->benchmark);
    return order ? order : strcmp(a->metric, b->metric);
}

static Measurement *find(const Notebook *notebook, const char *benchmark, const char *metric)
{
    Measurement wanted = { .benchmark = (char *)benchmark, .metric = (char *)metric };
    return g_tree_lookup(notebook->by_name, &wanted);
}

static bool matches_any(const char *metric, const char *const *patterns)
{
    g_autofree char *name = g_ascii_strdown(metric, -1);
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static bool is_rate(const char *metric)
{
    static const char *const rates[] = { "*/s",          "*/sec",   "*/second",   "*/[mun]s",
                                         "*/\u00B5s",    "*/min",   "*per?s",     "*per?sec",
                                         "*per?second",  "*persec", "*persecond", "*per?[mun]s",
                                         "*throughput*", "*flops",  "ops",        "iops",
                                         "[fqrt]ps",     NULL };
    return matches_any(metric, rates);
}

/* Rates with a multiple in their name, and other figures of merit. */
static bool is_merit(const char *metric)
{
    static const char *const merits[] = { "score", "*[_-]score",    "*speedup*",     "*bandwidth*",
                                          "ipc",   "[kmg]bps",      "[kmg]ops",      "[kmg]pps",
                                          "mips",  "*[_-][fqrt]ps", "*[_-][kmg]bps", NULL };
    return matches_any(metric, merits);
}

static const char *unit_of(const char *metric)
{
    static const char *const sizes[] = { "*bytes", "*_byte", "*bytes_used", "b/op",      "mem",
                                         "size",   "size.*", "*_size",      "file-size", NULL };

    const Metric *known = metric_find(metric);
    if (known)
        return known->unit;
    if (is_rate(metric))
        return strchr(metric, '/') ? metric : g_str_has_prefix(metric, "bytes") ? "bytes/s" : "1/s";
    return matches_any(metric, sizes) ? "bytes" : "count";
}

/* What a metric's name tells. */
typedef struct {
    char *unit;
    bool higher_is_better;
} Guess;

static void guess_free(void *guess)
{
    g_free(((Guess *)guess)->unit);
    g_free(guess);
}

static const Guess *guess_for(Notebook *notebook, const char *metric)
{
    Guess *guess = g_tree_lookup(notebook->guessed, metric);
    if (guess)
        return guess;

    guess = g_new(Guess, 1);
    *guess = (Guess){ g_strdup(unit_of(metric)), is_rate(metric) || is_merit(metric) };
    g_tree_insert(notebook->guessed, g_strdup(metric), guess);
    return guess;
}

static void measurement_free(void *data)
{
    Measurement *measurement = data;
    g_free(measurement->benchmark);
    g_free(measurement->metric);
    g_free(measurement->unit);
    g_array_unref(measurement->samples);
    g_free(measurement);
}

static Results *results_new(void)
{
    Results *results = g_new(Results, 1);
    results->measurements = g_ptr_array_new_with_free_func(measurement_free);
    results->failed = g_ptr_array_new_with_free_func(g_free);
    return results;
}

void results_free(Results *results)
{
    g_ptr_array_unref(results->measurements);
    g_ptr_array_unref(results->failed);
    g_free(results);
}

Notebook *notebook_new(void)
{
    Notebook *notebook = g_new(Notebook, 1);
    *notebook = (Notebook){
        .results = results_new(),
        .by_name = g_tree_new(compare_names),
        .failed = word_tree_new(NULL),
        .voided = word_tree_new(NULL),
        .names = word_tree_new(g_free),
        .guessed = word_tree_new(guess_free),
        .origins = word_tree_new(NULL),
    };
    return notebook;
}

void notebook_free(Notebook *notebook)
{
    g_clear_pointer(&notebook->results, results_free);
    g_tree_unref(notebook->by_name);
    g_tree_unref(notebook->failed);
    g_tree_unref(notebook->voided);
    g_tree_unref(notebook->names);
    g_tree_unref(notebook->guessed);
    g_tree_unref(notebook->origins);
    g_free(notebook);
}

static void count_value(Notebook *notebook, const char *benchmark, const char *metric)
{
    notebook->values++;
    notebook->name_bytes += strlen(benchmark) + strlen(metric);
}

static bool is_full(const Notebook *notebook)
{
    return notebook->values > MAX_VALUES || notebook->name_bytes > (size_t)MAX_NAMES_MIB << 20;
}

static Measurement *measurement_for(Notebook *notebook, Entry entry)
{
    Measurement *measurement = find(notebook, entry.benchmark, entry.metric);
    if (measurement)
        return measurement;

    count_value(notebook, entry.benchmark, entry.metric);
    const Guess *guess = guess_for(notebook, entry.metric);
    measurement = g_new(Measurement, 1);
    *measurement = (Measurement){
        .benchmark = g_strdup(entry.benchmark),
        .metric = g_strdup(entry.metric),
        .unit = g_strdup(entry.unit ? entry.unit : guess->unit),
        .higher_is_better = guess->higher_is_better,
        .samples = g_array_new(FALSE, TRUE, sizeof(double)),
    };
    g_ptr_array_add(notebook->results->measurements, measurement);
    g_tree_insert(notebook->by_name, measurement, measurement);
    return measurement;
}

static bool admit(Notebook *notebook, Entry entry)
{
    notebook->has_long_name |= strnlen(entry.benchmark, MAX_RESULT_NAME + 1) > MAX_RESULT_NAME ||
                               strnlen(entry.metric, MAX_RESULT_NAME + 1) > MAX_RESULT_NAME;
    return !notebook->has_long_name && !is_full(notebook) && isfinite(entry.number.value);
}

void notebook_add(Notebook *notebook, Entry entry)
{
    if (!admit(notebook, entry))
        return;

    Measurement *measurement = measurement_for(notebook, entry);
    if (entry.better) {
        measurement->higher_is_better = g_str_equal(entry.better, "higher");
        measurement->states_better = true;
    }

    g_array_append_val(measurement->samples, entry.number.value);
    measurement->resolution = fmin(fmax(measurement->resolution, entry.number.step), G_MAXDOUBLE);
    if (entry.iterations > 0 && entry.iterations < (double)G_MAXINT64)
        measurement->iterations += (guint64)entry.iterations;
}

void notebook_sum(Notebook *notebook, Entry entry)
{
    if (!admit(notebook, entry))
        return;

    Measurement *measurement = measurement_for(notebook, entry);
    double *sum = &g_array_index(g_array_set_size(measurement->samples, 1), double, 0);
    *sum = CLAMP(*sum + entry.number.value, -G_MAXDOUBLE, G_MAXDOUBLE);
    measurement->resolution = fmin(measurement->resolution + entry.number.step, G_MAXDOUBLE);
}

bool notebook_is_empty(const Notebook *notebook)
{
    return notebook->results->measurements->len == 0 && notebook->results->failed->len == 0;
}

bool notebook_has(const Notebook *notebook, const char *benchmark, const char *metric)
{
    return find(notebook, benchmark, metric) != NULL;
}

void notebook_fail(Notebook *notebook, const char *benchmark, const char *metric)
{
    if (!admit(notebook, (Entry){ .benchmark = benchmark, .metric = metric ? metric : "" }))
        return;

    count_value(notebook, benchmark, metric ? metric : "");
    if (!g_tree_lookup(notebook->failed, benchmark))
        g_ptr_array_add(notebook->results->failed, g_strdup(benchmark));
    g_tree_insert(notebook->failed, g_strdup(benchmark), notebook);
    g_tree_insert(notebook->voided, key_of(benchmark, metric ? metric : ""), notebook);
}

const char *notebook_name_apart(Notebook *notebook, const char *name, const char *origin)
{
    char *given = look_up(notebook->names, name, origin);
    if (given)
        return given;

    guint origins = GPOINTER_TO_UINT(g_tree_lookup(notebook->origins, name)) + 1;
    g_tree_insert(notebook->origins, g_strdup(name), GUINT_TO_POINTER(origins));

    given = origins == 1 ? g_strdup(name) : g_strdup_printf("%s #%u", name, origins);
    g_tree_insert(notebook->names, key_of(name, origin), given);
    return given;
}

static bool is_void(const Notebook *notebook, const Measurement *measurement)
{
    return g_tree_lookup(notebook->failed, measurement->benchmark) &&
           (look_up(notebook->voided, measurement->benchmark, "") ||
            look_up(notebook->voided, measurement->benchmark, measurement->metric));
}

Results *notebook_close(Notebook *notebook, GError **error)
{
    if (notebook->has_long_name)
        return fail_null(error, ERROR_INVALID, "a name is longer than %d bytes", MAX_RESULT_NAME);
    if (is_full(notebook))
        return fail_null(error, ERROR_TOO_LARGE,
                         "there are more than %d values, or %d MiB of their names; split the file",
                         MAX_VALUES, MAX_NAMES_MIB);

    size_t count;
    g_autofree Measurement **all =
        (Measurement **)g_ptr_array_steal(notebook->results->measurements, &count);

    for (size_t i = 0; i < count; i++) {
        if (is_void(notebook, all[i]))
            measurement_free(all[i]);
        else
            g_ptr_array_add(notebook->results->measurements, all[i]);
    }
    return g_steal_pointer(&notebook->results);
}
