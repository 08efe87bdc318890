/* time.c - run both sides natively in pairs, until the time is settled. */
#include "worker/steps/match.h"

#include <math.h>

/* After this long, pairs are added only to settle a suspected slowdown. */
#define BUDGET_SECONDS 15

/* When the count has decided already, the time only informs. */
#define COURTESY_SECONDS 1

typedef struct {
    double wall_time[MAX_TIMED_PAIRS], cpu_time[MAX_TIMED_PAIRS], max_rss[MAX_TIMED_PAIRS];
} Samples;

static bool take_sample(Trial *trial, Samples *samples, size_t index, GError **error)
{
    g_auto(Ending) ending = { 0 };
    if (!trial_time(trial, &ending, error))
        return false;

    samples->wall_time[index] = (double)ending.wall_time;
    samples->cpu_time[index] = (double)ending.cpu_time;
    samples->max_rss[index] = (double)ending.max_rss;
    return true;
}

/* A coin decides which side goes first, so that nothing else on the machine can favour one. */
static bool take_pair(Match *match, Samples *base, Samples *head, size_t index, GError **error)
{
    if (g_random_boolean())
        return take_sample(&match->base, base, index, error) &&
               take_sample(&match->head, head, index, error);
    return take_sample(&match->head, head, index, error) &&
           take_sample(&match->base, base, index, error);
}

static bool cpu_time_decides(const Match *match)
{
    return recipe_lets_decide(match->job->rules, metric_find(METRIC_CPU_TIME));
}

static void compare_samples(Match *match, const Samples *base, const Samples *head, size_t count)
{
    size_t rows = match->job->head.recipe->benchmarks->len * (1 + cpu_time_decides(match));

    match->wall_time = difference_of_timings((Pairs){ base->wall_time, head->wall_time, count },
                                             match_floor(match, METRIC_WALL_TIME), rows);
    match->cpu_time = difference_of_timings((Pairs){ base->cpu_time, head->cpu_time, count },
                                            match_floor(match, METRIC_CPU_TIME), rows);
    match->max_rss = difference_of_memory((Pairs){ base->max_rss, head->max_rss, count },
                                          match_floor(match, METRIC_MAX_RSS));
}

static bool is_open(const Difference *time, bool is_spent)
{
    return !time->is_settled && (!is_spent || (time->status == STATUS_NOISY && time->percent > 0));
}

/* On a busy machine the wall time of most runs is waiting. If the processor's time is the same,
 * and so is each side's quickest run, there is nothing to find. */
static bool is_only_waiting(const Match *match)
{
    return match->cpu_time.is_settled && match->cpu_time.status == STATUS_UNCHANGED &&
           fabs(match->wall_time.best_percent) < match->wall_time.threshold / 2;
}

static bool wants_more(const Match *match, size_t count, double seconds)
{
    if (count < MIN_REPEATS)
        return true;
    if (count == MAX_TIMED_PAIRS || !match_reads_differences(match) || is_only_waiting(match))
        return false;
    if (match->instructions.status == STATUS_REGRESSED && seconds > COURTESY_SECONDS)
        return false;

    bool is_spent = seconds > BUDGET_SECONDS;
    return is_open(&match->wall_time, is_spent) ||
           (cpu_time_decides(match) && is_open(&match->cpu_time, is_spent));
}

bool time_match(Match *match, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    Samples base, head;

    for (size_t count = 0;
         !match_has_failed(match) && wants_more(match, count, g_timer_elapsed(timer, NULL));
         count++) {
        job_progress(match->job, "timing %s (pair %zu)", match->name, count + 1);
        if (!take_pair(match, &base, &head, count, error))
            return false;
        compare_samples(match, &base, &head, count + 1);
    }
    return true;
}
