/* time.c - run both sides natively in pairs, until each time is settled. */
#include "worker/steps/match.h"

#include <math.h>

/* After this long, pairs are added only to settle a suspected slowdown. */
#define BUDGET_SECONDS 15

/* When the count has decided already, the time only informs. It gets this long, if that is enough
 * for the pairs that could confirm it. */
#define COURTESY_SECONDS 0.5
#define PAIRS_TO_CONFIRM 12

static bool take_sample(Trial *trial, json_t *samples, GError **error)
{
    g_auto(Reading) reading = { 0 };
    if (!trial_time(trial, &reading, error))
        return false;

    trial_add_sample(trial, samples, &reading);
    return true;
}

/* A coin decides which side goes first, so that nothing else on the machine can favour one. */
static bool take_pair(Match *match, json_t *base, json_t *head, GError **error)
{
    if (g_random_boolean())
        return take_sample(&match->base, base, error) && take_sample(&match->head, head, error);
    return take_sample(&match->head, head, error) && take_sample(&match->base, base, error);
}

static bool cpu_time_decides(const Match *match)
{
    return match->whole && match_lets_decide(match, METRIC_CPU_TIME);
}

static void compare_samples(Match *match, const json_t *base, const json_t *head, size_t count)
{
    /* The benchmarks share the report's false-alarm rate equally, and each one's rows its share. */
    size_t benchmarks = MAX(json_get_integer(match->job->weighing->part, "all_benchmarks"),
                            match->job->head.recipe->benchmarks->len);
    size_t rows = benchmarks * (match->whole ? 1U + cpu_time_decides(match) : match->cases->len);
    PairStore store;

    for (guint i = 0; i < match->cases->len; i++) {
        Case *one = match->cases->pdata[i];
        if (json_object_get(base, one->name) && json_object_get(head, one->name) && !one->is_coarse)
            one->wall_time = difference_of_timings(
                samples_pair(base, head, one->name, METRIC_WALL_TIME, count, &store),
                match_floor(match, METRIC_WALL_TIME), rows);
    }
    if (match->whole)
        match->cpu_time = difference_of_timings(
            samples_pair(base, head, match->name, METRIC_CPU_TIME, count, &store),
            match_floor(match, METRIC_CPU_TIME), rows);
    match->max_rss =
        difference_of_memory(samples_pair(base, head, match->name, METRIC_MAX_RSS, count, &store),
                             match_floor(match, METRIC_MAX_RSS));
}

/* The count has decided, and no time that is still likely could overturn that. */
static bool only_informs(const Difference *time, const Case *one)
{
    Status count = one->instructions.status;
    return count == STATUS_REGRESSED || (count == STATUS_IMPROVED && time->status == STATUS_NOISY &&
                                         MAX(time->percent, time->best_percent) < -time->threshold);
}

static bool is_open(const Difference *time, const Case *one, double seconds)
{
    if (time->repeats == 0 || time->is_settled)
        return false;
    if (only_informs(time, one))
        return seconds * MAX(1, PAIRS_TO_CONFIRM / (double)time->repeats) < COURTESY_SECONDS;
    return seconds < BUDGET_SECONDS || (time->status == STATUS_NOISY && time->percent > 0);
}

/* On a busy machine the wall time of most runs is waiting. If the processor's time is the same,
 * and so is each side's quickest run, there is nothing to find. */
static bool is_only_waiting(const Match *match)
{
    return match->whole && match->cpu_time.is_settled &&
           match->cpu_time.status == STATUS_UNCHANGED &&
           fabs(match->whole->wall_time.best_percent) < match->whole->wall_time.threshold / 2;
}

/* The verdict is then known, and among many cases a busy machine always leaves one in doubt. */
static bool has_regressed(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++)
        if (((const Case *)match->cases->pdata[i])->instructions.status == STATUS_REGRESSED)
            return true;
    return false;
}

/* No number of pairs could change the verdict, and those so far show nothing to tell of. */
static bool is_moot(const Match *match)
{
    if (match_lets_decide(match, METRIC_CPU_TIME) || match_lets_decide(match, METRIC_MAX_RSS) ||
        match->max_rss.status != STATUS_UNCHANGED)
        return false;

    bool time_matters = !match_excuse_time(match) || match_may_hide_work(match);
    for (guint i = 0; i < match->cases->len; i++) {
        const Case *one = match->cases->pdata[i];
        if (one->wall_time.status != STATUS_UNCHANGED ||
            (time_matters && one->instructions.status != STATUS_REGRESSED))
            return false;
    }
    return true;
}

/* Only a hint that pairs would have something to tell: the base's run may be an old one. */
static bool first_run_seemed_slower(const Match *match)
{
    return (double)match->head.first.wall_time >
           (double)match->base.first.wall_time * (1 + match_floor(match, METRIC_WALL_TIME) / 100);
}

/* Most of a suite only shares a library with the patch. Those times could not decide, and they
 * would be taken one by one, with the machine's other processors idle. */
bool time_is_wanted(const Match *match)
{
    if (!match_is_under_way(match))
        return false;

    /* A harness takes long, and has no time of its own to show. */
    if (!match_reads_differences(match))
        return match->whole != NULL;
    return match->does_other_work || match->job->weighing->fresh ||
           first_run_seemed_slower(match) || match_lets_decide(match, METRIC_WALL_TIME) ||
           match_lets_decide(match, METRIC_CPU_TIME) || match_lets_decide(match, METRIC_MAX_RSS);
}

static bool wants_more(const Match *match, size_t count, double seconds)
{
    if (!match_reads_differences(match))
        return count < MIN_REPEATS;
    if (count > 0 && is_moot(match))
        return false;
    if (count < MIN_REPEATS)
        return true;
    if (count == MAX_TIMED_PAIRS || is_only_waiting(match))
        return false;
    if (seconds >= BUDGET_SECONDS && has_regressed(match))
        return false;

    for (guint i = 0; i < match->cases->len; i++) {
        const Case *one = match->cases->pdata[i];
        if (is_open(&one->wall_time, one, seconds))
            return true;
    }
    return cpu_time_decides(match) && is_open(&match->cpu_time, match->whole, seconds);
}

bool time_match(Match *match, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(json_t) base = json_object(), head = json_object();

    for (size_t count = 0; wants_more(match, count, g_timer_elapsed(timer, NULL)); count++) {
        job_progress(match->job, "timing %s (pair %zu)", match->name, count + 1);
        if (!take_pair(match, base, head, error))
            return false;
        if (match_has_failed(match))
            break;
        compare_samples(match, base, head, count + 1);
    }
    return true;
}
