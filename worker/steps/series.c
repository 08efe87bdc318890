#include "worker/steps/series.h"

#include "core/digest.h"
#include "core/statistics.h"
#include "worker/environment.h"

#include <math.h>

static void take_stored(Series *series)
{
    const Client *client = &series->trial->job->weighing->client;
    g_autoptr(json_t) result = client->find_result(client->data, series->key);
    g_autoptr(json_t) samples = json_object();

    json_t *own = json_object_get(result, "samples");
    if (json_object_size(own) > 0)
        json_object_set(samples, series->trial->benchmark->name, own);
    json_object_update(samples, json_object_get(result, "cases"));

    series->length = series->stored = samples_count(samples);
    if (series->stored > 0)
        json_object_update(series->samples, samples);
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
    series.key = digest_texts(build, definition, series.environment, NULL);

    if (!job->weighing->fresh)
        take_stored(&series);
    return series;
}

bool series_profile(Series *series, GError **error)
{
    return series->first.run ||
           trial_count(series->trial, (Counting){ .wants_profile = true, .wants_heap = true },
                       &series->first, error);
}

bool series_extend(Series *series, size_t length, GError **error)
{
    for (; series->length < length && !series->trial->failure; series->length++) {
        g_auto(Reading) later = { 0 };
        Counting counting = { .seed = series->length };
        if (counting.seed == 0 ? !series_profile(series, error)
                               : !trial_count(series->trial, counting, &later, error))
            return false;

        trial_add_sample(series->trial, series->samples,
                         counting.seed == 0 ? &series->first : &later);
    }
    return true;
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

void series_keep(const Series *series)
{
    const Trial *trial = series->trial;
    if (trial->failure || series->length < MIN_REPEATS || series->length == series->stored)
        return;

    const char *name = trial->benchmark->name;
    json_t *own = json_object_get(series->samples, name), *cases = json_copy(series->samples);
    json_object_del(cases, name);

    g_autoptr(json_t) result = json_pack(
        "{ss ss ss ss sb so so}", "key", series->key, "tree", trial->side->committed_tree,
        "environment", series->environment, "benchmark", name, "reusable", trial->side->is_reusable,
        "samples", own ? json_incref(own) : json_object(), "cases", cases);

    const Client *client = &trial->job->weighing->client;
    client->keep_result(client->data, result);
}

void series_clear(Series *series)
{
    g_free(series->key);
    g_free(series->environment);
    json_decref(series->samples);
    reading_clear(&series->first);
}
