/* count.c - count both sides in the same series of pinned worlds, until each row is settled. */
#include "worker/steps/checks.h"

#include <math.h>

/* After this long, only the repeats that a verdict cannot do without are taken. */
#define BUDGET_SECONDS 120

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

static void leave_uncompared(const Match *match, Case *one, Status status)
{
    one->instructions = difference_unknown(status, match_floor(match, METRIC_INSTRUCTIONS));
    one->instructions.base = series_mean(&match->base_counts, one->name, NULL);
    one->instructions.head = series_mean(&match->head_counts, one->name, NULL);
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

    bool is_blurred = step > 1 && rounding >= NOISY_FLOORS * floor;
    one->is_coarse =
        (is_blurred || one->instructions.base == 0) && !status_has_moved(one->instructions.status);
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
