#include "core/history/noise.h"

#include "core/verdict/statistics.h"

#include <math.h>

#define MIN_DIFFERENCES 4

/* A difference this many times the median one is a step. That is four deviations of noise. */
#define STEP_RATIO 6

/* Of a report. With few samples a share of that would hide any change, so a row's has a limit. */
#define FALSE_ALARM_RATE 0.01
#define FEW_DEGREES 8
#define LEAST_RATE_WITH_FEW 0.001

Noise noise_of_values(const double *values, size_t count)
{
    if (count <= MIN_DIFFERENCES)
        return (Noise){ 0 };

    g_autofree double *sizes = g_new(double, count - 1);
    for (size_t i = 1; i < count; i++)
        sizes[i - 1] = fabs(values[i] - values[i - 1]);

    double limit = STEP_RATIO * statistics_median(sizes, count - 1), squares = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count - 1; i++) {
        squares += sizes[i] <= limit ? sizes[i] * sizes[i] : 0;
        kept += sizes[i] <= limit;
    }

    /* Neighbouring differences share a value, so each is worth two thirds of a free one. */
    return (Noise){ sqrt(squares / (double)MAX(kept, 1) / 2), (2 * kept + 2) / 3 };
}

Noise noise_at_level(const double *values, size_t count, double level)
{
    bool are_positive = level > 0;
    for (size_t i = 0; i < count; i++)
        are_positive &= values[i] > 0;
    if (!are_positive)
        return noise_of_values(values, count);

    g_autofree double *logarithms = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logarithms[i] = log(values[i]);

    Noise noise = noise_of_values(logarithms, count);
    noise.deviation *= level;
    return noise;
}

static double quantile(Strictness *strictness, size_t degrees)
{
    degrees = MIN(degrees, MAX_DEGREES);
    if (degrees > 0 && strictness->quantiles[degrees] == 0) {
        double rate = FALSE_ALARM_RATE / (double)MAX(strictness->rows, 1);
        rate = degrees < FEW_DEGREES ? MAX(rate, LEAST_RATE_WITH_FEW) : rate;
        strictness->quantiles[degrees] = statistics_t_quantile(rate, degrees);
    }
    return strictness->quantiles[degrees];
}

/* A side with one sample is taken to waver as the other's samples do. */
static double error_of(const Cell *cell, const Cell *other)
{
    return cell->count > 1 ? cell->error : other->error * sqrt(other->count);
}

Difference difference_of_imports(const Cell *base, const Cell *head, Noise noise, double floor,
                                 Strictness *strictness)
{
    /* Samples miss what differs from run to run, and history what is new in this run. */
    double error = hypot(error_of(base, head), error_of(head, base));
    double within = error * quantile(strictness, (size_t)base->count + head->count - 2);
    double between = M_SQRT2 * noise.deviation * quantile(strictness, noise.degrees);
    double rounding = 1.01 * difference_step(base->step, head->step);
    double change = head->value - base->value, size = fabs(base->value);
    double slack = fmax(fmax(within, between), rounding);
    double uncertainty = size == 0 ? 0 : 100 * slack / size;

    Difference difference = {
        .base = base->value,
        .head = head->value,
        .percent = change == 0 ? 0 : (size == 0 ? NAN : 100 * change / size),
        .threshold = fmax(floor, uncertainty),
        .is_settled = true,
        .repeats = MIN(base->count, head->count),
    };

    /* Values that are printed alike are unchanged, however few their digits. */
    double doubt = change == 0 ? fmax(within, between) : slack;
    double least = fmax(rounding, size * floor / 100 * (1 + 1e-12));

    /* It would have moved, had the same noise been seen in many values. */
    double luck = fmax(error, M_SQRT2 * noise.deviation) * quantile(strictness, MAX_DEGREES);
    bool is_suspect = fabs(change) > fmax(least, luck);

    if (fabs(change) > fmax(slack, least))
        difference.status = change > 0 ? STATUS_REGRESSED : STATUS_IMPROVED;
    else if (is_suspect || (size == 0 ? change != 0 : 100 * doubt / size >= NOISY_FLOORS * floor))
        difference.status = STATUS_NOISY;
    return difference;
}
