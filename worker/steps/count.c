/* count.c - count both sides in the same series of pinned worlds, until the row is settled. */
#include "worker/steps/match.h"

/* After this long, only the repeats that a verdict cannot do without are taken. */
#define BUDGET_SECONDS 120

static bool take_repeat(Match *match, guint repeats, GError **error)
{
    if (match->base_counts.counts->len < repeats || match->head_counts.counts->len < repeats)
        job_progress(match->job, "counting %s (repeat %u)", match->name, repeats);

    /* The base first: its result serves the next revision too, if this one is superseded. */
    return series_extend(&match->base_counts, repeats, error) &&
           (match_has_failed(match) || series_extend(&match->head_counts, repeats, error));
}

static bool repeat_until_settled(Match *match, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + BUDGET_SECONDS * G_USEC_PER_SEC;

    for (guint repeats = 1; repeats <= MAX_REPEATS; repeats++) {
        if (!take_repeat(match, repeats, error))
            return false;
        if (match_has_failed(match))
            break;

        Pairs pairs = { (double *)match->base_counts.counts->data,
                        (double *)match->head_counts.counts->data, repeats };
        match->instructions = difference_of_counts(pairs, match_floor(match, METRIC_INSTRUCTIONS));

        bool is_spent = repeats >= REPEATS_FOR_A_MOVE && g_get_monotonic_time() > deadline;
        if (match->instructions.is_settled || is_spent)
            break;
    }
    return true;
}

bool count_match(Match *match, GError **error)
{
    match->base_counts = series_start(&match->base);
    match->head_counts = series_start(&match->head);

    bool can_go_on = repeat_until_settled(match, error);
    series_keep(&match->base_counts);
    series_keep(&match->head_counts);
    return can_go_on;
}
