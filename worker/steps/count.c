/* count.c - count both sides in the same series of pinned worlds, until each row is settled. */
#include "core/statistics.h"
#include "worker/explain/stand_ins.h"
#include "worker/steps/match.h"

#include <math.h>

/* After this long, only the repeats that a verdict cannot do without are taken. */
#define BUDGET_SECONDS 120

/* A program that fills a time budget does a quarter of the work when the clock runs this fast. */
#define OTHER_CLOCK_RATE 4
#define CLOCK_TOLERANCE 0.05

#define FILLS_A_TIME_BUDGET                                                                       \
    "its count follows the clock, so it would execute the same whatever the code costs; give it " \
    "a fixed amount of work, or name its harness in " RECIPE_FILE

static void add_cases(Match *match, const json_t *samples, const json_t *except)
{
    const char *name;
    json_t *metrics;
    json_object_foreach((json_t *)samples, name, metrics) {
        if (json_object_get(except, name))
            continue;

        Case *one = g_new0(Case, 1);
        one->name = g_strdup(name);
        g_ptr_array_add(match->cases, one);
        if (g_str_equal(name, match->name))
            match->whole = one;
    }
}

static double mean_of(const Series *series, const Case *one, double *deviation)
{
    if (!samples_have(series->samples, one->name, METRIC_INSTRUCTIONS))
        return NAN;

    double values[MAX_SAMPLES];
    samples_get(series->samples, one->name, METRIC_INSTRUCTIONS, series->length, values);
    if (deviation)
        *deviation = statistics_deviation(values, series->length);
    return statistics_mean(values, series->length);
}

static void leave_uncompared(const Match *match, Case *one, Status status)
{
    one->instructions = difference_unknown(status, match_floor(match, METRIC_INSTRUCTIONS));
    one->instructions.base = mean_of(&match->base_counts, one, NULL);
    one->instructions.head = mean_of(&match->head_counts, one, NULL);
    one->instructions.is_settled = true;
}

/* A change of one printed digit may be no more than rounding. */
static void compare_case(const Match *match, Case *one, size_t repeats)
{
    const json_t *base = match->base_counts.samples, *head = match->head_counts.samples;
    if (!json_object_get(base, one->name) || !json_object_get(head, one->name)) {
        leave_uncompared(match, one,
                         json_object_get(head, one->name) ? STATUS_ADDED : STATUS_REMOVED);
        return;
    }

    PairStore store;
    Pairs pairs = samples_pair(base, head, one->name, METRIC_INSTRUCTIONS, repeats, &store);
    double floor = match_floor(match, METRIC_INSTRUCTIONS);
    double step = json_get_number(match->head_counts.first.resolutions, one->name);
    double rounding = 101 * step / MAX(pairs.base[0], step + DBL_MIN);

    one->instructions = difference_of_counts(pairs, MAX(floor, rounding));
    if (pairs.base[0] == 0 && pairs.head[0] <= step)
        one->instructions.status = STATUS_UNCHANGED;
    one->is_coarse =
        step > 1 && rounding >= NOISY_FLOORS * floor && !status_has_moved(one->instructions.status);
}

static bool compare_cases(Match *match, size_t repeats)
{
    if (match->cases->len == 0) {
        add_cases(match, match->head_counts.samples, NULL);
        add_cases(match, match->base_counts.samples, match->head_counts.samples);
    }

    bool are_settled = repeats >= MIN_REPEATS;
    for (guint i = 0; i < match->cases->len; i++) {
        Case *one = match->cases->pdata[i];
        compare_case(match, one, repeats);
        are_settled &= one->instructions.is_settled || one->is_coarse;
    }
    return are_settled;
}

typedef struct {
    Series *series;
    size_t repeats;
    bool needs_profile;
} Goal;

static bool reach(void *side, GError **error)
{
    const Goal *goal = side;
    return (!goal->needs_profile || series_profile(goal->series, error)) &&
           series_extend(goal->series, goal->repeats, error);
}

/* If the benchmark opens nothing that differs, the head's profile serves for both. */
static bool take_repeat(Match *match, size_t repeats, GError **error)
{
    if (match->base_counts.length < repeats || match->head_counts.length < repeats)
        job_progress(match->job, "counting %s (repeat %zu)", match->name, repeats);

    Goal base = { &match->base_counts, repeats, match_reads_differences(match) };
    Goal head = { &match->head_counts, repeats, true };
    return match_on_both_sides(match, reach, &base, &head, error);
}

/* A pipeline or a list of commands has its last one's status, and a part that fails early looks
 * like a gain. Some failures are part of the work, as grep's are, so the sides are compared. */
static void check_processes(Match *match)
{
    const Reading *base = &match->base_counts.first, *head = &match->head_counts.first;
    if (!base->run)
        return;

    if (base->crashed_processes != head->crashed_processes)
        match_set_incomparable(match, head->crashed_processes > base->crashed_processes
                                          ? "one of its processes crashes on the head"
                                          : "one of its processes crashes on the base");
    else if (head->failed_processes > base->failed_processes && match->whole &&
             match->whole->instructions.status == STATUS_IMPROVED)
        match_set_incomparable(match, "it does less on the head, where more of its processes exit "
                                      "with a status other than 0");
}

static bool check_clock(Match *match, const Series *series, GError **error)
{
    if (!match->whole || !series->first.has_read_clock || match->incomparable)
        return true;

    g_auto(Reading) hurried = { 0 };
    g_autofree char *problem = NULL; /* Such as a time-out of its own, which says nothing. */
    if (!trial_observe(series->trial, (Counting){ .clock_rate = OTHER_CLOCK_RATE }, &hurried,
                       &problem, error))
        return false;

    double luck = 0, usual = mean_of(series, match->whole, &luck);
    if (hurried.run &&
        fabs((double)hurried.instructions - usual) > CLOCK_TOLERANCE * usual + 5 * luck)
        match_set_incomparable(match, FILLS_A_TIME_BUDGET);
    return true;
}

static void check_libraries(Match *match)
{
    const Execution *head = match->head_counts.first.execution;
    const char *library =
        head ? find_stand_in(head, (const char *const *)match->job->different) : NULL;
    if (!library)
        return;

    g_autofree char *reason = g_strdup_printf(
        "it runs the system's %s, not the one that the patch changes; link with -Wl,-rpath, or set "
        "LD_LIBRARY_PATH in its command",
        library);
    match_set_incomparable(match, reason);
}

static bool repeat_until_settled(Match *match, GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();

    for (size_t repeats = 1; repeats <= MAX_REPEATS && !match->incomparable; repeats++) {
        if (!take_repeat(match, repeats, error))
            return false;
        if (match_has_failed(match))
            break;

        bool is_settled = compare_cases(match, repeats);
        if (repeats == 1)
            check_libraries(match);
        if (repeats == MIN_REPEATS && (!check_clock(match, &match->head_counts, error) ||
                                       !check_clock(match, &match->base_counts, error)))
            return false;
        if (is_settled ||
            (repeats >= REPEATS_FOR_A_MOVE && g_timer_elapsed(timer, NULL) > BUDGET_SECONDS))
            break;
    }
    return true;
}

bool count_match(Match *match, GError **error)
{
    match->base_counts = series_start(&match->base);
    match->head_counts = series_start(&match->head);
    bool can_go_on = repeat_until_settled(match, error);
    if (can_go_on && !match_has_failed(match))
        check_processes(match);

    for (guint i = 0; match->incomparable && i < match->cases->len; i++)
        leave_uncompared(match, match->cases->pdata[i], STATUS_INCOMPARABLE);

    if (!match->incomparable) {
        series_keep(&match->base_counts);
        series_keep(&match->head_counts);
    }
    return can_go_on;
}

bool count_head_alone(Match *match, Status status, GError **error)
{
    job_progress(match->job, "counting %s", match->name);
    match->head_counts = series_start(&match->head);
    if (!series_extend(&match->head_counts, MIN_REPEATS, error))
        return false;
    if (match_has_failed(match))
        return true;

    add_cases(match, match->head_counts.samples, NULL);
    if (!check_clock(match, &match->head_counts, error))
        return false;

    for (guint i = 0; i < match->cases->len; i++)
        leave_uncompared(match, match->cases->pdata[i],
                         match->incomparable ? STATUS_INCOMPARABLE : status);
    if (!match->incomparable)
        series_keep(&match->head_counts);
    return true;
}
