/* read_results FORMAT FILE, or FORMAT STDOUT STDERR - print what core/formats reads, as JSON. */
#include "core/formats/formats.h"
#include "core/json.h"

#include <stdio.h>

static GBytes *read_file(const char *path)
{
    char *bytes;
    size_t length;
    if (!g_file_get_contents(path, &bytes, &length, NULL))
        g_error("cannot read %s", path);
    return g_bytes_new_take(bytes, length);
}

static Results *parse(char **arguments, GError **error)
{
    const ResultFormat *format = format_find(arguments[0], error);
    if (!format)
        return NULL;

    g_autoptr(GBytes) first = read_file(arguments[1]);
    if (!arguments[2])
        return format_parse(format, g_bytes_get_data(first, NULL), g_bytes_get_size(first), error);

    g_autoptr(GBytes) second = read_file(arguments[2]);
    return format_parse_output(format, first, second, error);
}

static json_t *describe(const Measurement *measurement)
{
    json_t *samples = json_array();
    for (guint i = 0; i < measurement->samples->len; i++)
        json_array_append_new(samples, json_real(g_array_index(measurement->samples, double, i)));

    return json_pack("{ss ss ss ss so sf sI}", "benchmark", measurement->benchmark, "metric",
                     measurement->metric, "unit", measurement->unit, "better",
                     measurement->higher_is_better ? "higher" : "lower", "samples", samples,
                     "resolution", measurement->resolution, "iterations",
                     (json_int_t)measurement->iterations);
}

int main(int argc, char **argv)
{
    g_assert(argc == 3 || argc == 4);

    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = parse(argv + 1, &error);
    if (!results) {
        g_printerr("%s\n", error->message);
        return 2;
    }

    json_t *list = json_array(), *failed = json_array();
    for (guint i = 0; i < results->measurements->len; i++)
        json_array_append_new(list, describe(results->measurements->pdata[i]));
    for (guint i = 0; i < results->failed->len; i++)
        json_array_append_new(failed, json_string(results->failed->pdata[i]));

    g_autoptr(json_t) all = json_pack("{so so}", "measurements", list, "failed", failed);
    return json_dumpf(all, stdout, JSON_INDENT(1));
}
