#include "worker/steps/reading.h"

#include "worker/disk/files.h"

/* `resolutions` may be NULL. */
static bool take_cases(json_t *run, json_t *resolutions, const Benchmark *benchmark, json_t *cases,
                       const char *metric, GError **error)
{
    if (!reader_unpack(cases, error, "{}"))
        return false;
    if (json_object_size(cases) > MAX_CASES)
        return fail(error, ERROR_INVALID, "has more than %d cases", MAX_CASES);

    const char *own_name;
    json_t *figures;
    json_object_foreach(cases, own_name, figures) {
        double value, resolution;
        if (!reader_unpack(figures, error, "[F F]", &value, &resolution))
            return false;

        g_autofree char *name = g_strconcat(benchmark->name, "/", own_name, NULL);
        run_set(run, name, metric, value);
        json_object_set_new(resolutions, name, json_real(resolution));
    }
    return true;
}

/* The reader's own words are a phrase already. */
static bool fail_to_read(GError **error, const char *what)
{
    if (error_kind(*error) != ERROR_INVALID)
        g_prefix_error(error, "has %s that could not be read: ", what);
    return false;
}

bool reading_add_cases(Reading *reading, const Job *job, const Benchmark *benchmark,
                       const Session *session, const char *metric, GError **error)
{
    const GString *out = session->streams[0], *err = session->streams[1];
    if (MAX(out->len, err->len) > MAX_CAPTURED)
        return fail(error, ERROR_TOO_LARGE,
                    "printed no cases that tare can read: the output is larger than %d MiB",
                    MAX_CAPTURED >> 20);

    g_autoptr(GBytes) out_bytes = g_bytes_new_static(out->str, out->len);
    g_autoptr(GBytes) err_bytes = g_bytes_new_static(err->str, err->len);
    Question question = { .name = "cases",
                          .facts =
                              json_pack("{ss sb}", "format", format_name(benchmark->harness),
                                        "is_counted", g_str_equal(metric, METRIC_INSTRUCTIONS)),
                          .papers = { out_bytes, err_bytes } };
    g_autoptr(json_t) cases = job_ask(job, question, error);

    reading->resolutions = json_object();
    if (!take_cases(reading->run, reading->resolutions, benchmark, cases, metric, error))
        return fail_to_read(error, "output");
    return json_object_size(cases) > 0 || fail(error, ERROR_INVALID, "printed no case with a time");
}

bool reading_add_timers(Reading *reading, const Job *job, const Benchmark *benchmark,
                        const Session *session, GError **error)
{
    g_autoptr(GMappedFile) file = files_map(session->launcher.folder, TIMERS_FILE);
    size_t size = file ? MIN(g_mapped_file_get_length(file), MAX_CAPTURED) : 0;
    if (size == 0)
        return true;

    g_autoptr(GBytes) text = g_bytes_new_static(g_mapped_file_get_contents(file), size);
    g_autoptr(json_t) timers =
        job_ask(job, (Question){ .name = "timers", .papers = { text } }, error);
    return take_cases(reading->run, NULL, benchmark, timers, METRIC_INSTRUCTIONS, error) ||
           fail_to_read(error, "timers");
}

void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->run, json_decref);
    g_clear_pointer(&reading->resolutions, json_decref);
    g_clear_pointer(&reading->profile, g_bytes_unref);
}
