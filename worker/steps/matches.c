/* matches.c - count and explain benchmarks side by side, time each alone, and report in order. */
#include "worker/steps/errands.h"
#include "worker/steps/match.h"
#include "worker/steps/turns.h"

/* Their profiles and set-ups are all held at once. */
#define BATCH_FOR_EACH_CPU 4

/* Its explanation goes on beside the counts of the others. */
static bool count_one(void *data, GError **error)
{
    Match *match = data;
    if (!match_count(match, error) ||
        (match_is_under_way(match) && !explain_check_work(match, error)))
        return false;

    if (match_is_under_way(match))
        match->explanation = errand_start(explain_match, match);
    return true;
}

static bool count_all(const Job *job G_GNUC_UNUSED, const GPtrArray *matches, GError **error)
{
    return errands_run(count_one, matches, error);
}

static bool await_explanations(const Job *job G_GNUC_UNUSED, const GPtrArray *matches,
                               GError **error)
{
    bool can_go_on = true;
    for (guint i = 0; i < matches->len; i++)
        can_go_on &= explain_await(matches->pdata[i], error);
    return can_go_on;
}

static bool time_all(const Job *job, const GPtrArray *matches, GError **error)
{
    guint first = 0;
    while (first < matches->len && !time_is_wanted(matches->pdata[first]))
        first++;
    if (first == matches->len)
        return true;

    g_auto(Turn) turn = turn_take_alone(job);
    for (guint i = first; i < matches->len; i++)
        if (time_is_wanted(matches->pdata[i]) && !time_match(matches->pdata[i], error))
            return false;
    return true;
}

static bool explain_time(void *match, GError **error)
{
    return !match_is_under_way(match) || !match_has_moved_in_time(match) ||
           explain_match(match, error);
}

static bool explain_times(const Job *job G_GNUC_UNUSED, const GPtrArray *matches, GError **error)
{
    if (!errands_run(explain_time, matches, error))
        return false;

    for (guint i = 0; i < matches->len; i++)
        if (match_is_under_way(matches->pdata[i]))
            explain_report(matches->pdata[i]);
    return true;
}

static bool run_batch(const Job *job, const GPtrArray *matches, GError **error)
{
    static const struct {
        const char *name;
        bool (*run)(const Job *job, const GPtrArray *matches, GError **error);
    } steps[] = {
        { "count", count_all },
        { "explain", await_explanations },
        { "time", time_all },
        { "explain", explain_times },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        gint64 start = g_get_monotonic_time();
        if (!steps[i].run(job, matches, error))
            return false;
        job_add_time(job, steps[i].name, start);
    }

    for (guint i = 0; i < matches->len; i++)
        if (!match_report(matches->pdata[i], error))
            return false;
    return true;
}

bool matches_run(const Job *job, const GPtrArray *names, GError **error)
{
    for (guint next = 0; next < names->len;) {
        g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func((GDestroyNotify)match_free);
        while (next < names->len && matches->len < BATCH_FOR_EACH_CPU * g_get_num_processors())
            g_ptr_array_add(matches, match_new(job, names->pdata[next++]));

        if (!run_batch(job, matches, error))
            return false;
    }
    return true;
}
