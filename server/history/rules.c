#include "server/history/rules.h"

#include "server/store/following.h"

#include <string.h>

/* For metrics that tare does not know: those that follow the clock, and the rest. */
#define TIMED_FLOOR 10
#define OTHER_FLOOR 5

Recipe *rules_read(Transaction *transaction, gint64 project_id)
{
    g_autoptr(json_t) following = store_read_following(transaction, project_id);
    const char *text = json_get_text(following, "rules");
    text = text ? text : json_get_text(following, "recipe");
    return text ? recipe_parse(text, strlen(text), NULL) : NULL;
}

/* The benchmark of tare.yml that has this case or variant: the longest name that leads to it. */
static const char *benchmark_of(const Recipe *rules, const char *name)
{
    const char *found = "";
    for (guint i = 0; rules && i < rules->benchmarks->len; i++) {
        const char *candidate = ((Benchmark *)rules->benchmarks->pdata[i])->name;
        size_t length = strlen(candidate);

        if (length > strlen(found) && strncmp(name, candidate, length) == 0 &&
            (!name[length] || name[length] == '/' || g_str_has_prefix(name + length, " [")))
            found = candidate;
    }
    return found;
}

double rules_floor(const Recipe *rules, const SeriesInfo *series)
{
    if (series->threshold > 0)
        return series->threshold;

    const Metric *metric = metric_find(series->metric);
    if (metric)
        return recipe_floor(rules, benchmark_of(rules, series->benchmark), metric);
    return series->higher_is_better || g_str_equal(series->unit, "ns") ? TIMED_FLOOR : OTHER_FLOOR;
}

bool rules_let_decide(const Recipe *rules, const SeriesInfo *series, bool is_imported)
{
    /* These tell of what else the machine was doing. */
    static const char *const incidental[] = { "context-switches", "cs",           "cpu-migrations",
                                              "migrations",       "major-faults", NULL };

    if (is_imported)
        return series->deciding == DECIDES_BY_METRIC ? !g_strv_contains(incidental, series->metric)
                                                     : series->deciding == DECIDES_ALWAYS;

    const Metric *metric = metric_find(series->metric);
    return metric && recipe_lets_decide(rules, metric);
}

float rules_rounding(const SeriesInfo *series, const Cell *cell)
{
    bool is_whole = g_str_equal(series->unit, "count") || g_str_equal(series->unit, "bytes");
    return is_whole && cell->step <= 1 ? 0 : cell->step;
}

Difference rules_compare_counts(const Cell *base, const GArray *base_samples, const Cell *head,
                                const GArray *head_samples, double floor)
{
    Pairs pairs = { (const double *)base_samples->data, (const double *)head_samples->data,
                    MIN(base_samples->len, head_samples->len) };
    return difference_of_printed_counts(pairs, floor, difference_step(base->step, head->step));
}

Status rules_direction(const SeriesInfo *series, bool is_imported, double change)
{
    bool higher_is_better = is_imported && series->higher_is_better;
    return (change > 0) == higher_is_better ? STATUS_IMPROVED : STATUS_REGRESSED;
}
