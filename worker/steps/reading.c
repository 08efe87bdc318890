#include "worker/steps/reading.h"

#include "core/text.h"
#include "core/verdict/statistics.h"
#include "worker/disk/files.h"

#include <string.h>

#define MAX_CASES 20000
#define MAX_CASE_NAME 1000

static char *case_name(const Benchmark *benchmark, const char *name)
{
    g_autofree char *line = text_one_line(name);
    g_autofree char *short_line = text_shorten(line, MAX_CASE_NAME);
    return g_strconcat(benchmark->name, "/", short_line, NULL);
}

static Results *parse_output(const Benchmark *benchmark, const Session *session, GError **error)
{
    const GString *out = session->streams[0], *err = session->streams[1];
    if (MAX(out->len, err->len) > MAX_CAPTURED)
        return fail_null(error, ERROR_TOO_LARGE, "the output is larger than %d MiB",
                         MAX_CAPTURED >> 20);

    g_autoptr(GBytes) out_bytes = g_bytes_new_static(out->str, out->len);
    g_autoptr(GBytes) err_bytes = g_bytes_new_static(err->str, err->len);
    return format_parse_output(benchmark->harness, out_bytes, err_bytes, error);
}

bool reading_add_cases(Reading *reading, const Benchmark *benchmark, const Session *session,
                       const char *metric, GError **error)
{
    g_autoptr(Results) results = parse_output(benchmark, session, error);
    if (!results) {
        g_prefix_error(error, "printed no cases that tare can read: ");
        return false;
    }
    if (results->failed->len > 0)
        return fail(error, ERROR_INVALID, "reported that its case '%s' failed",
                    (char *)results->failed->pdata[0]);

    reading->resolutions = json_object();
    for (guint i = 0; i < results->measurements->len; i++) {
        const Measurement *time = results->measurements->pdata[i];
        if (!g_str_equal(time->metric, METRIC_WALL_TIME))
            continue;

        g_autofree char *name = case_name(benchmark, time->benchmark);
        run_set(reading->run, name, metric,
                statistics_median((double *)time->samples->data, time->samples->len));
        json_object_set_new(reading->resolutions, name, json_real(time->resolution));
    }

    if (json_object_size(reading->run) > MAX_CASES)
        return fail(error, ERROR_TOO_LARGE, "has more than %d cases", MAX_CASES);
    return json_object_size(reading->run) > 0 ||
           fail(error, ERROR_INVALID, "printed no case with a time");
}

/* Each process and thread appends lines of "INSTRUCTIONS NAME". */
void reading_add_timers(Reading *reading, const Benchmark *benchmark, const Session *session)
{
    g_autoptr(GMappedFile) file = files_map(session->launcher.folder, TIMERS_FILE);
    size_t size = file ? MIN(g_mapped_file_get_length(file), MAX_CAPTURED) : 0;
    g_autofree char *text = size ? g_strndup(g_mapped_file_get_contents(file), size) : g_strdup("");
    g_auto(GStrv) lines = g_strsplit_set(text, "\n", -1);

    for (GStrv line = lines; *line && json_object_size(reading->run) < MAX_CASES; line++) {
        char *rest;
        double instructions = (double)g_ascii_strtoull(*line, &rest, 10);
        if (*rest != ' ')
            continue;

        g_autofree char *name = case_name(benchmark, rest + 1);
        double earlier = json_get_number(json_object_get(reading->run, name), METRIC_INSTRUCTIONS);
        run_set(reading->run, name, METRIC_INSTRUCTIONS, earlier + instructions);
    }
}

void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->run, json_decref);
    g_clear_pointer(&reading->resolutions, json_decref);
    g_clear_pointer(&reading->execution, execution_free);
}
