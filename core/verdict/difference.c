#include "core/verdict/difference.h"

#include "core/verdict/statistics.h"

#include <glib.h>
#include <math.h>

/* Small, because the interval is looked at again after each repeat. */
#define COUNT_ERROR_RATE 0.0001

/* The kernel maps pages, and counts them, in batches. */
#define MEMORY_SLACK (256 * 1024)

bool status_has_moved(Status status)
{
    return status == STATUS_REGRESSED || status == STATUS_IMPROVED;
}

static double percent_of(double change, double base)
{
    if (change == 0)
        return 0;
    return base == 0 ? NAN : 100 * change / base;
}

static Status direction_of(double change)
{
    return change > 0 ? STATUS_REGRESSED : STATUS_IMPROVED;
}

Difference difference_of_values(double base, double head, double floor)
{
    double percent = percent_of(head - base, base);
    return (Difference){
        .status = fabs(percent) <= floor ? STATUS_UNCHANGED : direction_of(head - base),
        .base = base,
        .head = head,
        .percent = percent,
        .threshold = floor,
        .is_settled = true,
        .repeats = 1,
    };
}

/* Half the width of the confidence interval of the mean difference. */
static double uncertainty_of(Pairs pairs)
{
    if (pairs.count < 2)
        return INFINITY;

    g_autofree double *differences = g_new(double, pairs.count);
    for (size_t i = 0; i < pairs.count; i++)
        differences[i] = pairs.head[i] - pairs.base[i];

    return statistics_t_quantile(COUNT_ERROR_RATE, pairs.count - 1) *
           statistics_deviation(differences, pairs.count) / sqrt((double)pairs.count);
}

static size_t repeats_needed(Pairs pairs, const Difference *difference, double floor)
{
    if (memcmp(pairs.base, pairs.head, pairs.count * sizeof(double)) == 0)
        return MIN_REPEATS;

    double luck = MAX(statistics_deviation(pairs.base, pairs.count),
                      statistics_deviation(pairs.head, pairs.count));
    if (percent_of(luck, difference->base) > MAX(floor / 10, fabs(difference->percent) / 50))
        return REPEATS_WITH_LUCK;
    return status_has_moved(difference->status) ? REPEATS_FOR_A_MOVE : MIN_REPEATS;
}

Difference difference_of_counts(Pairs pairs, double floor)
{
    double base = statistics_mean(pairs.base, pairs.count);
    double head = statistics_mean(pairs.head, pairs.count);
    double uncertainty = base == 0 ? 0 : percent_of(uncertainty_of(pairs), base);

    Difference difference = difference_of_values(base, head, MAX(floor, uncertainty));
    if (difference.status == STATUS_UNCHANGED && uncertainty >= NOISY_FLOORS * floor)
        difference.status = STATUS_NOISY;

    /* The whole interval is on one side of the floor, or is too narrow to care which. */
    bool is_clear =
        !(fabs(fabs(difference.percent) - floor) <= uncertainty) || uncertainty < floor / 10;
    difference.least_repeats = repeats_needed(pairs, &difference, floor);
    difference.is_settled = is_clear && pairs.count >= difference.least_repeats;
    difference.repeats = pairs.count;
    return difference;
}

/* Each is off by up to half its step. The larger step alone would hide 600 ns becoming "1 ms". */
double difference_step(double base_step, double head_step)
{
    return base_step / 2 + head_step / 2;
}

/* A change of one printed digit may be no more than rounding. */
Difference difference_of_printed_counts(Pairs pairs, double floor, double step)
{
    double base = statistics_median(pairs.base, pairs.count);
    double rounding = 101 * step / MAX(base, step + DBL_MIN);

    Difference difference = difference_of_counts(pairs, MAX(floor, rounding));
    if (difference.base == 0 && difference.head <= step)
        difference.status = STATUS_UNCHANGED;

    bool is_blurred = step > 1 && rounding >= NOISY_FLOORS * floor;
    difference.is_coarse =
        (is_blurred || difference.base == 0) && !status_has_moved(difference.status);
    return difference;
}

/* Medians, which must differ by more than the slack and what the samples waver by. */
static Difference difference_of_medians(Pairs pairs, double floor, double slack)
{
    double base = statistics_median(pairs.base, pairs.count);
    double head = statistics_median(pairs.head, pairs.count);
    slack += 2 * (statistics_deviation(pairs.base, pairs.count) +
                  statistics_deviation(pairs.head, pairs.count));

    Difference difference =
        difference_of_values(base, head, MAX(floor, percent_of(slack, MAX(base, 1))));
    if (fabs(head - base) <= slack)
        difference.status = STATUS_UNCHANGED;
    difference.repeats = pairs.count;
    return difference;
}

Difference difference_of_memory(Pairs pairs, double floor)
{
    return difference_of_medians(pairs, floor, MEMORY_SLACK);
}

Difference difference_of_events(Pairs pairs, double floor, double slack)
{
    Difference difference = difference_of_medians(pairs, floor, slack);
    double beyond_slack = difference.threshold - percent_of(2 * slack, MAX(difference.base, 1));

    if (difference.status == STATUS_UNCHANGED && beyond_slack >= NOISY_FLOORS * floor)
        difference.status = STATUS_NOISY;
    return difference;
}

/* A sign test that may be looked at after every pair: bet on each that `more` passes `less` by the
 * margin. If that happens no more often than not, the stake ever grows k times only with a chance
 * of 1/k (Ville's inequality). Returns the most that it reached. */
static double bet(const double *more, const double *less, size_t count, double margin)
{
    /* The stake is split between a noisy machine, a quiet one and one in between. */
    static const double shares_won[] = { 0.7, 0.8, 0.95 };
    double stakes[] = { 0.25, 0.25, 0.5 }, most = 1;

    for (size_t i = 0; i < count; i++) {
        bool is_won = more[i] > less[i] * (1 + margin / 100);
        for (size_t j = 0; j < G_N_ELEMENTS(stakes); j++)
            stakes[j] *= 2 * (is_won ? shares_won[j] : 1 - shares_won[j]);
        most = MAX(most, stakes[0] + stakes[1] + stakes[2]);
    }
    return most;
}

static double typical_percent(Pairs pairs)
{
    g_autofree double *percents = g_new(double, pairs.count);
    for (size_t i = 0; i < pairs.count; i++)
        percents[i] = percent_of(pairs.head[i] - pairs.base[i], MAX(pairs.base[i], 1));
    return statistics_median(percents, pairs.count);
}

static double best_percent(Pairs pairs)
{
    double base = INFINITY, head = INFINITY;
    for (size_t i = 0; i < pairs.count; i++) {
        base = MIN(base, pairs.base[i]);
        head = MIN(head, pairs.head[i]);
    }
    return percent_of(head - base, MAX(base, 1));
}

Difference difference_of_timings(Pairs pairs, double floor, size_t rows)
{
    Difference difference = {
        .base = statistics_median(pairs.base, pairs.count),
        .head = statistics_median(pairs.head, pairs.count),
        .percent = typical_percent(pairs),
        .best_percent = best_percent(pairs),
        .threshold = floor,
        .repeats = pairs.count,
    };
    double size = fabs(difference.percent);
    double evidence = difference.percent > 0 ? bet(pairs.head, pairs.base, pairs.count, floor / 2)
                                             : bet(pairs.base, pairs.head, pairs.count, floor / 2);

    /* Each row can raise a false alarm in two directions. */
    bool is_confirmed = evidence >= 2.0 * (double)rows / TIME_FALSE_ALARM_RATE;

    if (size > floor && is_confirmed) {
        difference.status = direction_of(difference.percent);
        difference.is_settled = true;
    } else if (size > floor) {
        difference.status = STATUS_NOISY;
    } else {
        /* Other work on the machine only ever adds time, so the best runs must agree as well. The
         * bar drops as pairs come in, from half the floor towards all of it. */
        double bar = floor * (1 - 1.5 / (double)pairs.count);
        difference.is_settled =
            pairs.count >= MIN_REPEATS && size < bar && fabs(difference.best_percent) < bar;
    }
    return difference;
}
