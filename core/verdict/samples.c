#include "core/verdict/samples.h"

void run_set(json_t *run, const char *benchmark, const char *metric, double value)
{
    json_object_set_new(json_open_member(run, benchmark, json_object), metric, json_amount(value));
}

size_t samples_count(const json_t *samples)
{
    size_t count = json_object_size(samples) > 0 ? MAX_SAMPLES : 0;

    const char *benchmark, *metric;
    json_t *metrics, *values;
    json_object_foreach((json_t *)samples, benchmark, metrics) {
        count = json_object_size(metrics) > 0 ? count : 0;
        json_object_foreach(metrics, metric, values)
            count = MIN(count, json_array_size(values));
    }
    return count;
}

static bool has_same_benchmarks(const json_t *samples, const json_t *run)
{
    const char *benchmark;
    json_t *metrics;
    json_object_foreach((json_t *)run, benchmark, metrics)
        if (json_object_size(json_object_get(samples, benchmark)) != json_object_size(metrics))
            return false;
    return json_object_size(samples) == json_object_size(run);
}

bool samples_add(json_t *samples, const json_t *run)
{
    if (json_object_size(samples) > 0 && !has_same_benchmarks(samples, run))
        return false;

    const char *benchmark, *metric;
    json_t *metrics, *value;
    json_object_foreach((json_t *)run, benchmark, metrics)
        json_object_foreach(metrics, metric, value)
            json_array_append(json_open_member(json_open_member(samples, benchmark, json_object),
                                               metric, json_array),
                              value);
    return true;
}

json_t *samples_take(const json_t *samples, size_t count)
{
    json_t *copy = count > 0 ? json_deep_copy(samples) : json_object();

    const char *benchmark, *metric;
    json_t *metrics, *values;
    json_object_foreach(copy, benchmark, metrics)
        json_object_foreach(metrics, metric, values)
            while (json_array_size(values) > count)
                json_array_remove(values, json_array_size(values) - 1);
    return copy;
}

bool samples_have(const json_t *samples, const char *benchmark, const char *metric)
{
    return json_object_get(json_object_get(samples, benchmark), metric) != NULL;
}

void samples_get(const json_t *samples, const char *benchmark, const char *metric, size_t count,
                 double *values)
{
    const json_t *list = json_object_get(json_object_get(samples, benchmark), metric);
    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(list, i));
}

Pairs samples_pair(const json_t *base, const json_t *head, const char *benchmark,
                   const char *metric, size_t count, PairStore *store)
{
    samples_get(base, benchmark, metric, count, store->base);
    samples_get(head, benchmark, metric, count, store->head);
    return (Pairs){ store->base, store->head, count };
}
