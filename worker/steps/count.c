/* count.c - count both sides in the same series of pinned worlds, until each row is settled. */
#include "worker/steps/checks.h"
#include "worker/steps/errands.h"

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
    double step = difference_step(json_get_number(match->base_counts.first.resolutions, one->name),
                                  json_get_number(match->head_counts.first.resolutions, one->name));
    one->instructions = difference_of_printed_counts(pairs, floor, step);
    one->is_coarse = one->instructions.is_coarse;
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
    Match *match;
    size_t repeats;
    bool needs_base_profile; /* Else the head's serves for both, since nothing that it reads
                                differs. */
} Goal;

static bool extend_base(void *data, GError **error)
{
    const Goal *goal = data;
    return (goal->needs_base_profile ? series_extend_with_profile : series_extend)(
        &goal->match->base_counts, goal->repeats, error);
}

static bool take_repeats(Match *match, size_t repeats, GError **error)
{
    if (match->base_counts.length < repeats || match->head_counts.length < repeats)
        job_progress(match->job, "counting %s (repeat %zu)", match->name, repeats);

    Goal goal = { match, repeats, match_reads_differences(match) };
    Errand *base = errand_start(extend_base, &goal);
    bool can_go_on = series_extend_with_profile(&match->head_counts, repeats, error);
    if (!errand_finish(base, error) || !can_go_on)
        return false;

    match_note_looks(match);
    goal.needs_base_profile = match_reads_differences(match);
    return match_has_failed(match) || extend_base(&goal, error);
}

/* Repeats that are sure to be needed may as well run beside the next one. */
static size_t look_ahead(const Match *match, size_t next)
{
    size_t least = next;
    for (guint i = 0; i < match->cases->len; i++) {
        const Case *one = match->cases->pdata[i];
        least = MAX(least, one->is_coarse ? 0 : one->instructions.least_repeats);
    }
    return MAX(MIN_REPEATS, MIN(least, MAX(REPEATS_FOR_A_MOVE, next + g_get_num_processors() - 1)));
}

static bool has_spent_budget(const Match *match, size_t repeats)
{
    return repeats >= REPEATS_FOR_A_MOVE &&
           MAX(match->base_counts.seconds, match->head_counts.seconds) > BUDGET_SECONDS;
}

/* They are judged one by one, so the outcome does not depend on how many ran at once. */
static bool repeat_until_settled(Match *match, GError **error)
{
    for (size_t repeats = 1, taken = 0; repeats <= MAX_REPEATS && !match->incomparable; repeats++) {
        if (repeats > taken && !take_repeats(match, taken = look_ahead(match, repeats), error))
            return false;
        if (match_has_failed(match))
            break;

        bool is_settled = compare_cases(match, repeats);
        if (repeats == 1)
            check_stand_ins(match, &match->head_counts);
        if (repeats == MIN_REPEATS && (!check_clock(match, &match->head_counts, error) ||
                                       !check_clock(match, &match->base_counts, error)))
            return false;
        if (is_settled || (repeats == taken && has_spent_budget(match, repeats)))
            break;
        if (repeats == MIN_REPEATS)
            explain_look_ahead(match);
    }
    return true;
}

static void conclude(Match *match)
{
    for (guint i = 0; i < match->cases->len; i++) {
        Case *one = match->cases->pdata[i];
        if (match->incomparable || one->ignores_clock)
            leave_uncompared(match, one, STATUS_INCOMPARABLE);
    }

    if (!match->incomparable) {
        series_keep(&match->base_counts);
        series_keep(&match->head_counts);
    }
}

bool count_match(Match *match, GError **error)
{
    bool can_go_on = repeat_until_settled(match, error);
    if (can_go_on && !match_has_failed(match)) {
        check_processes(match);
        can_go_on = check_cases(match, error);
    }

    conclude(match);
    return can_go_on;
}

bool count_as_the_base(Match *match, GError **error)
{
    series_copy(&match->head_counts, &match->base_counts, MIN_REPEATS);
    compare_cases(match, MIN_REPEATS);

    check_stand_ins(match, &match->base_counts);
    if (!check_clock(match, &match->base_counts, error))
        return false;

    conclude(match);
    return true;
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
