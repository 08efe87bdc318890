/* matches.c - count benchmarks side by side, time each alone, and explain them in their order. */
#include "worker/steps/errands.h"
#include "worker/steps/match.h"
#include "worker/steps/turns.h"

/* Their profiles and set-ups are all held at once. */
#define BATCH_FOR_EACH_CPU 4

static bool count_one(void *match, GError **error)
{
    return match_count(match, error) &&
           (!match_is_under_way(match) || explain_check_work(match, error));
}

static bool count_all(const Job *job G_GNUC_UNUSED, const GPtrArray *matches, GError **error)
{
    return errands_run(count_one, matches, error);
}

static bool time_all(const Job *job, const GPtrArray *matches, GError **error)
{
    guint first = 0;
    while (first < matches->len && !match_is_under_way(matches->pdata[first]))
        first++;
    if (first == matches->len)
        return true;

    g_auto(Turn) turn = turn_take_alone(job);
    for (guint i = first; i < matches->len; i++)
        if (match_is_under_way(matches->pdata[i]) && !time_match(matches->pdata[i], error))
            return false;
    return true;
}

static bool observe_one(void *match, GError **error)
{
    return !match_is_under_way(match) || blame_match(match, error);
}

/* The analysis of loops goes on beside the runs for blame. */
static bool explain_all(const Job *job G_GNUC_UNUSED, const GPtrArray *matches, GError **error)
{
    g_autoptr(GPtrArray) errands = g_ptr_array_new();
    for (guint i = 0; i < matches->len; i++)
        g_ptr_array_add(errands, errand_start(observe_one, matches->pdata[i]));

    for (guint i = 0; i < matches->len; i++)
        if (match_is_under_way(matches->pdata[i]))
            explain_profiles(matches->pdata[i]);

    bool can_go_on = true;
    for (guint i = 0; i < matches->len; i++) {
        can_go_on &= errand_finish(errands->pdata[i], error);
        if (can_go_on && match_is_under_way(matches->pdata[i]))
            explain_report(matches->pdata[i]);
    }
    return can_go_on;
}

static bool run_batch(const Job *job, const GPtrArray *matches, GError **error)
{
    static const struct {
        const char *name;
        bool (*run)(const Job *job, const GPtrArray *matches, GError **error);
    } steps[] = { { "count", count_all }, { "time", time_all }, { "explain", explain_all } };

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
