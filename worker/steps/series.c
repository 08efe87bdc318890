#include "worker/steps/series.h"

#include "core/digest.h"
#include "worker/environment.h"

static void take_stored(Series *series)
{
    const Client *client = &series->trial->job->weighing->client;
    g_autoptr(json_t) result = client->find_result(client->data, series->key);
    const json_t *samples =
        json_object_get(json_object_get(result, "samples"), METRIC_INSTRUCTIONS);

    for (size_t i = 0; i < MIN(json_array_size(samples), MAX_REPEATS); i++) {
        double count = json_number_value(json_array_get(samples, i));
        if (count <= 0)
            break;
        g_array_append_val(series->counts, count);
    }
    series->stored = series->counts->len;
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
        .counts = g_array_new(FALSE, FALSE, sizeof(double)),
    };
    series.key = digest_texts(build, definition, series.environment, NULL);

    if (!job->weighing->fresh)
        take_stored(&series);
    return series;
}

bool series_extend(Series *series, guint length, GError **error)
{
    while (series->counts->len < length && !series->trial->failure) {
        guint seed = series->counts->len;
        g_auto(Reading) later = { 0 };
        Reading *reading = seed == 0 ? &series->first : &later;

        if (!trial_count(series->trial, (Counting){ .seed = seed, .wants_profile = seed == 0 },
                         reading, error))
            return false;

        double count = (double)reading->instructions;
        if (!series->trial->failure)
            g_array_append_val(series->counts, count);
    }
    return true;
}

void series_keep(const Series *series)
{
    const Trial *trial = series->trial;
    if (trial->failure || series->counts->len < MIN_REPEATS ||
        series->counts->len == series->stored)
        return;

    json_t *samples = json_array();
    for (guint i = 0; i < series->counts->len; i++)
        json_array_append_new(samples,
                              json_integer((json_int_t)g_array_index(series->counts, double, i)));

    g_autoptr(json_t) result =
        json_pack("{ss ss ss ss sb s{so}}", "key", series->key, "tree", trial->side->tree,
                  "environment", series->environment, "benchmark", trial->benchmark->name,
                  "reusable", trial->side->is_reusable, "samples", METRIC_INSTRUCTIONS, samples);

    const Client *client = &trial->job->weighing->client;
    client->keep_result(client->data, result);
}

void series_clear(Series *series)
{
    g_free(series->key);
    g_free(series->environment);
    g_clear_pointer(&series->counts, g_array_unref);
    reading_clear(&series->first);
}
