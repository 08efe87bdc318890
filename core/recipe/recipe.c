#include "core/recipe/recipe.h"

#include "core/json.h"
#include "core/recipe/harness.h"
#include "core/recipe/subject.h"
#include "core/yaml.h"

#include <math.h>
#include <string.h>

#define MAX_BENCHMARKS 1000
#define MAX_METRICS 100
#define MAX_NAME 200

static bool read_percent(Yaml value, void *into, GError **error)
{
    const char *text = yaml_text(value, error);
    if (!text)
        return false;

    char *rest;
    double *percent = into;
    *percent = g_ascii_strtod(text, &rest);
    if (!g_str_equal(rest + strspn(rest, " "), "%") || !isfinite(*percent) || *percent <= 0)
        return yaml_fail(error, value,
                         "%s must be a percentage above zero, such as 0.5%%, not '%s'", value.key,
                         text);
    return true;
}

static bool read_name(Yaml value, void *into, GError **error)
{
    if (!yaml_read_text(value, into, error))
        return false;

    const char *name = *(char **)into;
    if (strlen(name) > MAX_NAME || strpbrk(name, "\n\r\t"))
        return yaml_fail(error, value, "a name must be one line of at most %d bytes", MAX_NAME);
    return true;
}

static bool read_harness(Yaml value, void *into, GError **error)
{
    const char *name = yaml_text(value, error);
    if (!name)
        return false;

    g_autoptr(GError) cause = NULL;
    const ResultFormat **harness = into;
    *harness = format_find(name, &cause);
    return *harness || yaml_fail(error, value, "%s", cause->message);
}

static bool read_benchmark(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "name", read_name, offsetof(Benchmark, name), true },
        { "formerly", read_name, offsetof(Benchmark, formerly), false },
        { "run", yaml_read_text, offsetof(Benchmark, run), true },
        { "setup", yaml_read_text, offsetof(Benchmark, setup), false },
        { "measure", read_name, offsetof(Benchmark, measure), false },
        { "group", matrix_read_group, offsetof(Benchmark, group), false },
        { "harness", read_harness, offsetof(Benchmark, harness), false },
        { "threshold", read_percent, offsetof(Benchmark, threshold), false },
        { 0 },
    };

    Recipe *recipe = into;
    Benchmark *benchmark = g_new0(Benchmark, 1);
    g_ptr_array_add(recipe->benchmarks, benchmark);

    value.key = "a benchmark";
    if (!yaml_read_fields(value, fields, benchmark, error))
        return false;
    if (benchmark->measure && benchmark->harness)
        return yaml_fail(error, value, "a benchmark has a measure or a harness, not both");
    if (recipe_find(recipe, benchmark->name) != benchmark)
        return yaml_fail(error, value, "two benchmarks are named '%s'", benchmark->name);

    benchmark->command = harness_command(benchmark->harness, benchmark->run);
    return true;
}

static bool read_benchmarks(Yaml value, void *into, GError **error)
{
    const Recipe *recipe = into;
    if (!yaml_read_items(value, MAX_BENCHMARKS, read_benchmark, into, error))
        return false;

    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        const Benchmark *benchmark = recipe->benchmarks->pdata[i];
        if (benchmark->formerly && recipe_find(recipe, benchmark->formerly))
            return yaml_fail(error, value, "'%s' was formerly '%s', but that name is still in use",
                             benchmark->name, benchmark->formerly);
    }
    return true;
}

static bool read_cpu(Yaml value, void *into, GError **error)
{
    const char *name = yaml_text(value, error);
    if (!name)
        return false;

    bool *is_native = into;
    *is_native = g_ascii_strcasecmp(name, "native") == 0;
    return *is_native || g_ascii_strcasecmp(name, "x86-64-v3") == 0 ||
           yaml_fail(error, value, "unknown cpu '%s'; choose x86-64-v3 or native", name);
}

static const Metric *find_metric(Yaml place, const char *name, GError **error)
{
    const Metric *metric = metric_find(name);
    if (!metric) {
        g_autofree char *names = metric_list_names();
        yaml_set_error(error, place, "unknown metric '%s'; the metrics are %s", name, names);
    }
    return metric;
}

static bool read_threshold(Yaml value, void *into, GError **error)
{
    double percent;
    const Metric *metric = find_metric(value, value.key, error);
    if (!metric || !read_percent(value, &percent, error))
        return false;

    Recipe *recipe = into;
    g_hash_table_insert(recipe->thresholds, (void *)metric, g_memdup2(&percent, sizeof percent));
    return true;
}

static bool read_thresholds(Yaml value, void *into, GError **error)
{
    return yaml_read_pairs(value, read_threshold, into, error);
}

static bool read_deciding_metric(Yaml value, void *into, GError **error)
{
    const char *name = yaml_text(value, error);
    const Metric *metric = name ? find_metric(value, name, error) : NULL;

    if (metric == metric_find(METRIC_ESTIMATED_CYCLES))
        return yaml_fail(error, value, "%s is an estimate, which explains and cannot decide",
                         METRIC_ESTIMATED_CYCLES);

    Recipe *recipe = into;
    if (metric)
        g_hash_table_add(recipe->deciding, (void *)metric);
    return metric != NULL;
}

static bool read_deciding(Yaml value, void *into, GError **error)
{
    return yaml_read_items(value, MAX_METRICS, read_deciding_metric, into, error);
}

static bool read_event(Yaml value, void *into, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *names = yaml_text(value, error);
    return names &&
           (events_parse(names, into, &cause) || yaml_fail(error, value, "%s", cause->message));
}

static bool read_events(Yaml value, void *into, GError **error)
{
    return yaml_read_items(value, MAX_METRICS, read_event, into, error);
}

static bool read_recipe(Yaml value, void *into, GError **error)
{
    static const YamlField fields[] = {
        { "fetch", fetch_step_read, offsetof(Recipe, fetch), false },
        { "build", yaml_read_text, offsetof(Recipe, build), false },
        { "benchmarks", read_benchmarks, 0, false },
        { "variants", matrix_read_variants, offsetof(Recipe, matrix.variants), false },
        { "labels", matrix_read_labels, offsetof(Recipe, matrix.labels), false },
        { "split", matrix_read_split, offsetof(Recipe, matrix.split), false },
        { "limits", step_limits_read, offsetof(Recipe, limits), false },
        { "cpu", read_cpu, offsetof(Recipe, native_cpu), false },
        { "thresholds", read_thresholds, 0, false },
        { "events", read_events, offsetof(Recipe, events), false },
        { "throughput", subjects_read, offsetof(Recipe, subjects), false },
        { "decide", read_deciding, 0, false },
        { 0 },
    };
    return yaml_read_fields(value, fields, into, error);
}

static void benchmark_free(void *data)
{
    Benchmark *benchmark = data;
    g_free(benchmark->name);
    g_free(benchmark->formerly);
    g_free(benchmark->setup);
    g_free(benchmark->run);
    g_free(benchmark->command);
    g_free(benchmark->group);
    g_free(benchmark->measure);
    g_free(benchmark);
}

Recipe *recipe_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(Recipe) recipe = g_rc_box_new0(Recipe);
    recipe->benchmarks = g_ptr_array_new_with_free_func(benchmark_free);
    recipe->subjects = g_ptr_array_new_with_free_func(subject_free);
    recipe->thresholds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    recipe->deciding = g_hash_table_new(NULL, NULL);

    if (length > RECIPE_MAX_SIZE)
        return fail_null(error, ERROR_INVALID, "the file is larger than 1 MiB");
    if (!yaml_read_document(text, length, read_recipe, recipe, error))
        return NULL;
    return g_steal_pointer(&recipe);
}

static void recipe_clear(void *data)
{
    Recipe *recipe = data;
    fetch_step_clear(&recipe->fetch);
    g_free(recipe->build);
    g_ptr_array_unref(recipe->benchmarks);
    g_ptr_array_unref(recipe->subjects);
    matrix_clear(&recipe->matrix);
    g_hash_table_unref(recipe->thresholds);
    g_hash_table_unref(recipe->deciding);
}

Recipe *recipe_ref(Recipe *recipe)
{
    return g_rc_box_acquire(recipe);
}

void recipe_free(Recipe *recipe)
{
    g_rc_box_release_full(recipe, recipe_clear);
}

const Benchmark *recipe_find(const Recipe *recipe, const char *benchmark)
{
    for (guint i = 0; recipe && i < recipe->benchmarks->len; i++) {
        const Benchmark *candidate = recipe->benchmarks->pdata[i];
        if (g_str_equal(candidate->name, benchmark))
            return candidate;
    }
    return NULL;
}

void recipe_take_names(Recipe *recipe, const Recipe *newer)
{
    for (guint i = 0; i < newer->benchmarks->len; i++) {
        const Benchmark *renamed = newer->benchmarks->pdata[i];
        Benchmark *own = renamed->formerly && !recipe_find(recipe, renamed->name)
                             ? (Benchmark *)recipe_find(recipe, renamed->formerly)
                             : NULL;
        if (own) {
            g_free(own->name);
            own->name = g_strdup(renamed->name);
            own->is_renamed = true;
        }
    }
}

double recipe_floor(const Recipe *recipe, const char *benchmark, const Metric *metric)
{
    const Benchmark *found = recipe_find(recipe, benchmark);
    if (found && found->threshold > 0 && g_str_equal(metric->name, METRIC_INSTRUCTIONS))
        return found->threshold;

    const double *threshold = recipe ? g_hash_table_lookup(recipe->thresholds, metric) : NULL;
    return threshold ? *threshold : metric->floor;
}

bool recipe_lets_decide(const Recipe *recipe, const Metric *metric)
{
    return g_str_equal(metric->name, METRIC_INSTRUCTIONS) ||
           (recipe && g_hash_table_contains(recipe->deciding, metric));
}

static bool calls_go(const char *command)
{
    return command && g_regex_match_simple("(?<![\\w.-])go\\s", command, 0, 0);
}

bool recipe_runs_go(const Recipe *recipe)
{
    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        const Benchmark *benchmark = recipe->benchmarks->pdata[i];
        if (calls_go(benchmark->command) || calls_go(benchmark->setup))
            return true;
    }
    return false;
}

char *recipe_definition(const Recipe *recipe, const Benchmark *benchmark)
{
    g_autoptr(json_t) definition =
        json_pack("{ss ss* ss ss* ss* sb}", "name", benchmark->name, "setup", benchmark->setup,
                  "run", benchmark->command, "measure", benchmark->measure, "harness",
                  benchmark->harness ? format_name(benchmark->harness) : NULL, "native_cpu",
                  recipe->native_cpu);
    return json_print(definition);
}
