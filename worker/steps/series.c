#include "worker/steps/series.h"

#include "core/digest.h"
#include "core/verdict/statistics.h"
#include "worker/steps/errands.h"
#include "worker/workshop/environment.h"

#include <math.h>

static void take_stored(Series *series)
{
    g_autoptr(json_t) result = job_find_result(series->trial->job, series->key);
    g_autoptr(json_t) samples = json_object();

    json_t *own = json_object_get(result, "samples");
    if (json_object_size(own) > 0)
        json_object_set(samples, series->trial->benchmark->name, own);
    json_object_update(samples, json_object_get(result, "cases"));

    series->length = series->stored = samples_count(samples);
    if (series->stored == 0)
        return;

    json_object_update(series->samples, samples);
    series->first.resolutions = json_incref(json_object_get(result, "resolutions"));
}

Series series_start(Trial *trial)
{
    const Job *job = trial->job;
    const Recipe *recipe = trial->side->recipe;
    g_autofree char *build = job_build_key(job, trial->side);
    g_autofree char *definition = recipe_definition(recipe, trial->benchmark);

    Series series = {
        .trial = trial,
        .environment = environment_name(job->system, job->workshop->engine, recipe->native_cpu),
        .samples = json_object(),
    };

    /* A borrowed recipe's results never join the history, so it must measure its own. */
    series.key = digest_texts(build, definition, series.environment,
                              trial->side->borrows_recipe ? "borrowed" : NULL, NULL);

    if (!job->weighing->fresh)
        take_stored(&series);
    return series;
}

typedef struct {
    Trial trial; /* A copy, with a failure of its own. */
    Counting counting;
    Reading reading;
} Repeat;

static Repeat *repeat_new(const Series *series, guint seed)
{
    Repeat *repeat = g_new0(Repeat, 1);
    repeat->trial = *series->trial;
    repeat->counting = (Counting){ .seed = seed,
                                   .wants_profile = seed == 0,
                                   .wants_heap = seed == 0,
                                   .looks = series->trial->looks ? looks_new() : NULL };
    return repeat;
}

static bool repeat_run(void *data, GError **error)
{
    Repeat *repeat = data;
    return trial_count(&repeat->trial, repeat->counting, &repeat->reading, error);
}

/* Frees the repeat. They come in the order of their seeds. */
static void take_repeat(Series *series, Repeat *repeat)
{
    Trial *trial = series->trial;
    guint seed = repeat->counting.seed;
    trial_take_failure(trial, &repeat->trial);
    series->seconds += repeat->reading.seconds;

    g_autoptr(Looks) looks = repeat->counting.looks;
    if (looks)
        looks_add(trial->looks, trial->job->workshop->engine->keeps_trail ? looks : NULL);
    series->watched += seed == series->watched;

    if (seed == series->length && repeat->reading.run) {
        trial_add_sample(trial, series->samples, &repeat->reading);
        series->length += !trial->failure;
    }
    if (seed == 0) {
        reading_clear(&series->first);
        series->first = repeat->reading;
    } else {
        reading_clear(&repeat->reading);
    }
    g_free(repeat);
}

static bool extend(Series *series, size_t length, bool needs_profile, GError **error)
{
    if (series->trial->failure)
        return true;

    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    if (needs_profile && !series->first.run && series->length > 0)
        g_ptr_array_add(repeats, repeat_new(series, 0));
    for (size_t seed = series->length; seed < length; seed++)
        g_ptr_array_add(repeats, repeat_new(series, seed));

    bool can_go_on = errands_run(repeat_run, repeats, error);
    for (guint i = 0; i < repeats->len; i++)
        take_repeat(series, repeats->pdata[i]);
    return can_go_on;
}

bool series_extend(Series *series, size_t length, GError **error)
{
    return extend(series, length, false, error);
}

bool series_extend_with_profile(Series *series, size_t length, GError **error)
{
    return extend(series, length, true, error);
}

void series_copy(Series *series, const Series *other, size_t length)
{
    json_t *samples = samples_take(other->samples, length);
    json_decref(series->samples);
    series->samples = samples;
    series->length = length;
}

double series_mean(const Series *series, const char *name, double *deviation)
{
    if (!samples_have(series->samples, name, METRIC_INSTRUCTIONS))
        return NAN;

    double values[MAX_SAMPLES];
    samples_get(series->samples, name, METRIC_INSTRUCTIONS, series->length, values);
    if (deviation)
        *deviation = statistics_deviation(values, series->length);
    return statistics_mean(values, series->length);
}

double series_spread(const Series *series, const char *name)
{
    double values[MAX_SAMPLES], least = INFINITY, most = 0;
    samples_get(series->samples, name, METRIC_INSTRUCTIONS, series->length, values);

    for (size_t i = 0; i < series->length; i++) {
        least = MIN(least, values[i]);
        most = MAX(most, values[i]);
    }
    return most > 0 ? round(1e6 * (most - least) / most) / 1e4 : 0;
}

/* What the history needs to tell which results of two trees belong together. */
static void add_context(json_t *result, const Series *series)
{
    const Recipe *recipe = series->trial->side->recipe;
    Benchmark nameless = *series->trial->benchmark;
    nameless.name = "";
    g_autofree char *definition = recipe_definition(recipe, &nameless);

    json_object_update_new(result, json_pack("{ss sO sO*}", "definition", definition, "siblings",
                                             recipe->matrix.suite, "resolutions",
                                             series->first.resolutions));
    if (series->trial->side->borrows_recipe)
        json_object_set_new(result, "borrows_recipe", json_true());
}

void series_keep(const Series *series)
{
    const Trial *trial = series->trial;
    if (trial->failure || series->length < MIN_REPEATS || series->length <= series->stored)
        return;

    /* The tree would seem to have a benchmark that only a patch to it has. */
    if (trial->benchmark->is_renamed)
        return;

    const char *name = trial->benchmark->name;
    json_t *own = json_object_get(series->samples, name), *cases = json_copy(series->samples);
    json_object_del(cases, name);

    g_autoptr(json_t) result =
        json_pack("{ss ss ss ss sb so so}", "key", series->key, "tree", trial->side->committed_tree,
                  "environment", series->environment, "benchmark", name, "reusable",
                  trial->side->is_reusable && !series->is_hearsay, "samples",
                  own ? json_incref(own) : json_object(), "cases", cases);
    add_context(result, series);

    job_keep_result(trial->job, result);
}

void series_clear(Series *series)
{
    g_free(series->key);
    g_free(series->environment);
    json_decref(series->samples);
    reading_clear(&series->first);
}
