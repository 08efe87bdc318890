#include "core/verdict/mean.h"

#include <math.h>

static bool is_compared(const json_t *row)
{
    const json_t *percent = json_object_get(row, "percent");
    return json_is_number(percent) && json_number_value(percent) > -100;
}

/* That of the row which the headline names, or else of the first that decides. */
static const char *choose_metric(const json_t *report)
{
    const char *verdict = json_get_text(report, "verdict"), *metric = NULL;
    double largest = -1;

    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row) {
        if (!json_get_flag(row, "decides") || !is_compared(row))
            continue;

        bool has_moved = g_strcmp0(json_get_text(row, "status"), verdict) == 0 &&
                         g_strcmp0(verdict, "unchanged") != 0;
        double size = has_moved ? fabs(json_get_number(row, "percent")) : 0;
        if (size > largest) {
            largest = size;
            metric = json_get_text(row, "metric");
        }
    }
    return metric;
}

Mean mean_start(const json_t *report)
{
    return (Mean){ .metric = choose_metric(report) };
}

void mean_add(Mean *mean, const char *metric, double percent)
{
    if (mean->metric && g_strcmp0(metric, mean->metric) == 0 && isfinite(percent) &&
        percent > -100) {
        mean->sum += log1p(percent / 100);
        mean->count++;
    }
}

json_t *mean_describe(const Mean *mean)
{
    double percent = mean->count < 2 ? NAN : round(1e6 * expm1(mean->sum / mean->count)) / 1e4;
    if (!isfinite(percent))
        return json_null();
    return json_pack("{ss sf si}", "metric", mean->metric, "percent", percent + 0.0, "rows",
                     mean->count);
}

json_t *report_geometric_mean(const json_t *report)
{
    Mean mean = mean_start(report);

    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(report, "rows"), index, row)
        if (is_compared(row))
            mean_add(&mean, json_get_text(row, "metric"), json_get_number(row, "percent"));
    return mean_describe(&mean);
}
