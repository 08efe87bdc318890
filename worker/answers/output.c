/* output.c - cases and timers are answered as {name: [value, resolution], …}. */
#include "core/formats/formats.h"
#include "core/metric.h"
#include "core/text.h"
#include "core/verdict/samples.h"
#include "core/verdict/statistics.h"
#include "worker/answers/answers.h"
#include "worker/engines/callgrind.h"

#include <string.h>

#define RUSAGE_RESOLUTION 1000.0 /* In ns. */

/* Google Benchmark divides the time of a case's threads by their number. That is its count only if
 * they overlap all along, but their CPU time always is. A case that asks for the real time may have
 * its work done by other threads, which the CPU time leaves out. */
#define OWN_THREADS "^(?!.*/(real|manual)_time/).*/threads:(?!1\\b)\\d+( #\\d+)?$"

static double median_of(const Measurement *measurement)
{
    return statistics_median((double *)measurement->samples->data, measurement->samples->len);
}

static json_t *figures_of(const Measurement *time)
{
    return json_pack("[f f]", median_of(time), time->resolution);
}

/* It follows the case's real time, if there is one. */
static const Measurement *find_cpu_time(const GPtrArray *measurements, guint index)
{
    const Measurement *time = measurements->pdata[index];
    const Measurement *next = index + 1 < measurements->len ? measurements->pdata[index + 1] : NULL;
    bool is_its_own = next && g_str_equal(next->benchmark, time->benchmark) &&
                      g_str_equal(next->metric, METRIC_CPU_TIME);
    return is_its_own ? next : NULL;
}

/* The real time is the count, but where the harness has bent it. */
static json_t *count_of(const ResultFormat *format, const GPtrArray *measurements, guint index)
{
    const Measurement *time = measurements->pdata[index], *cpu = find_cpu_time(measurements, index);
    if (!cpu)
        return figures_of(time);

    /* hyperfine takes off the time that a shell needs to start, and the waits of its progress bar
     * are in that. The CPU time also adds up processes that ran at once. */
    if (g_str_equal(format_name(format), "hyperfine") && median_of(cpu) > 0)
        return json_pack("[f f]", median_of(cpu), RUSAGE_RESOLUTION);

    bool has_own_threads = g_regex_match_simple(OWN_THREADS, time->benchmark, 0, 0);
    return figures_of(has_own_threads && median_of(cpu) > median_of(time) ? cpu : time);
}

json_t *answer_cases(json_t *facts, GError **error)
{
    const ResultFormat *format = format_find(json_get_text(facts, "format"), error);
    g_autoptr(GBytes) out = inside_paper(0), err = inside_paper(1);
    g_autoptr(Results) results = format ? format_parse_output(format, out, err, error) : NULL;
    if (!results) {
        g_prefix_error(error, "printed no cases that tare can read: ");
        return NULL;
    }
    if (results->failed->len > 0)
        return fail_null(error, ERROR_INVALID, "reported that its case '%s' failed",
                         (char *)results->failed->pdata[0]);

    json_t *cases = json_object();
    for (guint i = 0; i < results->measurements->len && json_object_size(cases) <= MAX_CASES; i++) {
        const Measurement *time = results->measurements->pdata[i];
        if (!g_str_equal(time->metric, METRIC_WALL_TIME))
            continue;

        g_autofree char *name = text_caption(time->benchmark, MAX_CASE_NAME);
        json_object_set_new(cases, name,
                            json_get_flag(facts, "is_counted")
                                ? count_of(format, results->measurements, i)
                                : figures_of(time));
    }
    return cases;
}

/* Each process and thread appends lines of "INSTRUCTIONS NAME". */
json_t *answer_timers(json_t *facts G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GBytes) paper = inside_paper(0);
    g_autofree char *text = g_strdup(g_bytes_get_data(paper, NULL));
    json_t *timers = json_object();

    for (char *lines = text, *line, *rest;
         json_object_size(timers) < MAX_CASES - 1 && (line = strsep(&lines, "\n"));) {
        double instructions = (double)g_ascii_strtoull(line, &rest, 10);
        if (*rest != ' ')
            continue;

        g_autofree char *name = text_caption(rest + 1, MAX_CASE_NAME);
        double earlier = json_number_value(json_array_get(json_object_get(timers, name), 0));
        json_object_set_new(timers, name, json_pack("[f i]", earlier + instructions, 0));
    }
    return timers;
}

json_t *answer_callgrind(json_t *facts G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GBytes) bundle = inside_paper(0);
    Costs costs = { 0 };
    const char *problem = callgrind_read(bundle, &costs, NULL);
    if (problem)
        return fail_null(error, ERROR_INVALID, "%s", problem);

    json_t *totals = json_array();
    for (size_t i = 0; i < COST_COUNT; i++)
        json_array_append_new(totals, json_integer((json_int_t)costs.of[i]));
    return totals;
}
