#include "core/verdict/samples.h"

#include <math.h>

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

void run_set(json_t *run, const char *benchmark, const char *metric, double value)
{
    bool is_whole = value == round(value) && fabs(value) < 0x1p62;
    json_object_set_new(member(run, benchmark, json_object), metric,
                        is_whole ? json_integer((json_int_t)value) : json_real(value));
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
            json_array_append(member(member(samples, benchmark, json_object), metric, json_array),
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
