/* output.c - cases and timers are answered as {name: [value, resolution], …}. */
#include "core/formats/formats.h"
#include "core/metric.h"
#include "core/text.h"
#include "core/verdict/samples.h"
#include "core/verdict/statistics.h"
#include "worker/answers/answers.h"
#include "worker/engines/callgrind.h"

#include <math.h>
#include <string.h>

/* Google Benchmark divides the time of a case's threads by their number. That is its count only if
 * they overlap all along, but their CPU time always is. A case that asks for the real time may have
 * its work done by other threads, which the CPU time leaves out. */
#define OWN_THREADS "^(?!.*/(real|manual)_time/).*/threads:(?!1\\b)\\d+( #\\d+)?$"

static double median_of(const Measurement *measurement)
{
    return statistics_median((double *)measurement->samples->data, measurement->samples->len);
}

/* The case's CPU time follows its real time. */
static double count_of(const Results *results, guint index)
{
    const Measurement *time = results->measurements->pdata[index];
    if (index + 1 == results->measurements->len ||
        !g_regex_match_simple(OWN_THREADS, time->benchmark, 0, 0))
        return median_of(time);

    const Measurement *cpu = results->measurements->pdata[index + 1];
    bool is_its_own =
        g_str_equal(cpu->benchmark, time->benchmark) && g_str_equal(cpu->metric, METRIC_CPU_TIME);
    return is_its_own ? fmax(median_of(time), median_of(cpu)) : median_of(time);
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
        double value = json_get_flag(facts, "is_counted") ? count_of(results, i) : median_of(time);
        json_object_set_new(cases, name, json_pack("[f f]", value, time->resolution));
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
