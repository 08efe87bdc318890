#include "core/verdict/verdict.h"

#include "core/metric.h"
#include "core/verdict/mean.h"

#include <math.h>

static const char *const status_names[] = {
    [STATUS_UNCHANGED] = "unchanged",
    [STATUS_REGRESSED] = "regressed",
    [STATUS_IMPROVED] = "improved",
    [STATUS_NOISY] = "noisy",
    [STATUS_ADDED] = "added",
    [STATUS_REMOVED] = "removed",
    [STATUS_INCOMPARABLE] = "incomparable",
    [STATUS_FAILED] = "failed",
};

const char *status_name(Status status)
{
    return status_names[status];
}

json_t *report_new(void)
{
    static const char *const lists[] = { "rows",       "failures",      "blame", "functions",
                                         "loops",      "cpus",          "calls", "diff",
                                         "unexecuted", "inputs",        "notes", "manifests",
                                         "variants",   "skipped_groups" };

    json_t *report = json_pack("{ss sn s{} s{} s{}}", "verdict", "inconclusive", "reason", "base",
                               "head", "steps");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_object_set_new(report, lists[i], json_array());
    return report;
}

json_t *report_new_unmeasured(const char *reason)
{
    json_t *report = report_new();
    json_object_set_new(report, "reason", json_text(reason));
    return report;
}

void report_add(json_t *report, const char *list, json_t *item)
{
    json_array_append_new(json_object_get(report, list), item);
}

void report_add_note(json_t *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(json_t) note = json_text(text);
    if (!json_list_has(json_object_get(report, "notes"), json_string_value(note)))
        report_add(report, "notes", g_steal_pointer(&note));
}

void report_add_failure(json_t *report, const char *side, const char *benchmark, const char *reason,
                        const char *log)
{
    report_add(report, "failures",
               json_pack("{ss so so so}", "side", side, "benchmark", json_text(benchmark), "reason",
                         json_text(reason), "log", json_text(log)));
}

Difference difference_unknown(Status status, double floor)
{
    return (Difference){
        .status = status, .base = NAN, .head = NAN, .percent = NAN, .threshold = floor
    };
}

/* Large values are whole numbers; small ones, such as a case's instructions, keep a fraction. */
static json_t *number(double value, double precision)
{
    return json_amount(fabs(value) < 1000 ? round(value * precision) / precision : round(value));
}

json_t *report_number(double amount)
{
    return number(amount, 1e2);
}

json_t *report_add_row(json_t *report, const Row *row)
{
    const Difference *difference = &row->difference;

    json_t *item = json_pack(
        "{so ss ss ss sb so so so so ss so si}", "benchmark", json_text(row->benchmark), "metric",
        row->metric->name, "unit", row->metric->unit, "better", "lower", "decides", row->decides,
        "base", report_number(difference->base), "head", report_number(difference->head), "percent",
        number(difference->percent, 1e4), "threshold", number(difference->threshold, 1e4), "status",
        status_names[difference->status], "reason", json_text(row->reason), "repeats",
        (int)difference->repeats);

    report_add(report, "rows", item);
    return item;
}

static const json_t *find_deciding(const json_t *report, Status status)
{
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (json_get_flag(row, "decides") &&
            g_strcmp0(json_get_text(row, "status"), status_names[status]) == 0)
            return row;
    return NULL;
}

/* Why no deciding row was compared. */
static char *explain_silence(const json_t *report)
{
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (json_get_text(row, "reason") &&
            g_strcmp0(json_get_text(row, "metric"), METRIC_INSTRUCTIONS) == 0 &&
            g_strcmp0(json_get_text(row, "status"), status_names[STATUS_UNCHANGED]) == 0)
            return g_strdup_printf("no row can decide, such as '%s': %s",
                                   json_get_text(row, "benchmark"), json_get_text(row, "reason"));

    return g_strdup("no row that decides is on both sides, so there is nothing to compare");
}

/* Why the report cannot vouch for the patch, or NULL if it can. */
static char *find_doubt(const json_t *report)
{
    static const Status doubtful[] = { STATUS_FAILED, STATUS_REMOVED, STATUS_INCOMPARABLE,
                                       STATUS_NOISY };

    const json_t *failure = json_array_get(json_object_get(report, "failures"), 0);
    const char *cause = json_get_text(failure, "reason");
    if (failure)
        return g_strdup(cause ? cause : "a step failed");

    for (size_t i = 0; i < G_N_ELEMENTS(doubtful); i++) {
        const json_t *row = find_deciding(report, doubtful[i]);
        const char *reason = json_get_text(row, "reason");
        if (row)
            return g_strdup_printf("'%s' is %s%s%s", json_get_text(row, "benchmark"),
                                   status_names[doubtful[i]], reason ? ": " : "",
                                   reason ? reason : "");
    }

    if (!find_deciding(report, STATUS_UNCHANGED) && !find_deciding(report, STATUS_IMPROVED))
        return explain_silence(report);
    return NULL;
}

void report_conclude(json_t *report)
{
    bool has_regressed = find_deciding(report, STATUS_REGRESSED) != NULL;
    g_autofree char *doubt = has_regressed ? NULL : find_doubt(report);

    const char *verdict = find_deciding(report, STATUS_IMPROVED) ? "improved" : "unchanged";
    if (doubt)
        verdict = "inconclusive";
    if (has_regressed)
        verdict = "regressed";

    json_object_set_new(report, "verdict", json_string(verdict));
    json_object_set_new(report, "reason", json_text(doubt));
    json_object_set_new(report, "geometric_mean", report_geometric_mean(report));
}

bool verdict_passes(const char *verdict)
{
    return g_strcmp0(verdict, "unchanged") == 0 || g_strcmp0(verdict, "improved") == 0;
}
