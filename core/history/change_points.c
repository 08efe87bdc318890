/* change_points.c - seeded binary segmentation (Kovács, Li, Bühlmann and Munk).
 *
 * Like E-Divisive it splits a series where its two parts differ most. It looks for that split in a
 * fixed set of intervals of all lengths, so it takes n log n steps, and also finds a rise that was
 * soon undone.
 */
#include "core/history/change_points.h"

#include "core/history/noise.h"
#include "core/verdict/statistics.h"

#include <math.h>
#include <stdlib.h>

/* A level must hold for this many values. Fewer are outliers. */
#define MIN_RUN 3
#define OUTLIER_WINDOW (2 * MIN_RUN - 1)
#define OUTLIER_DEVIATIONS 3

/* The square of a split's statistic must pass 2 ln n by this much: about one flat series in a
 * thousand then has a change. */
#define MARGIN 14

typedef struct {
    size_t count;
    double *levels;
    double *sums, *squares, *moments; /* Of the first i levels: y, y² and i·y. */
    double variance, bar, least;
} Signal;

static void signal_clear(Signal *signal)
{
    g_free(signal->levels);
    g_free(signal->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Signal, signal_clear)

static double median_of_window(const double *values)
{
    for (size_t i = 0;; i++) {
        size_t below = 0, above = 0;
        for (size_t j = 0; j < OUTLIER_WINDOW; j++) {
            below += values[j] < values[i];
            above += values[j] > values[i];
        }
        if (below < MIN_RUN && above < MIN_RUN)
            return values[i];
    }
}

static void sum_without_outliers(Signal *signal)
{
    size_t count = signal->count;
    signal->sums = g_new0(double, 3 * (count + 1));
    signal->squares = signal->sums + count + 1;
    signal->moments = signal->squares + count + 1;

    for (size_t i = 0; i < count; i++) {
        size_t start = MIN(i - MIN(i, MIN_RUN - 1), count - OUTLIER_WINDOW);
        double usual = median_of_window(signal->levels + start), level = signal->levels[i];
        if (fabs(level - usual) > OUTLIER_DEVIATIONS * sqrt(signal->variance))
            level = usual;

        signal->sums[i + 1] = signal->sums[i] + level;
        signal->squares[i + 1] = signal->squares[i] + level * level;
        signal->moments[i + 1] = signal->moments[i] + (double)i * level;
    }
}

/* Levels are logarithms where they can be, since noise grows with the value. */
static void signal_read(Signal *signal, const double *values, double step, double least)
{
    double lowest = INFINITY, largest = DBL_MIN;
    for (size_t i = 0; i < signal->count; i++) {
        lowest = fmin(lowest, values[i]);
        largest = fmax(largest, fabs(values[i]));
    }

    signal->levels = g_new(double, signal->count);
    for (size_t i = 0; i < signal->count; i++)
        signal->levels[i] = lowest > 0 ? log(values[i]) - log(lowest) : values[i] / largest;

    Noise noise = noise_of_values(signal->levels, signal->count);
    double rounding = step / (lowest > 0 ? lowest : largest);
    double deviation = fmax(noise.deviation, 1e-6);
    signal->variance = deviation * deviation;
    signal->least = fmax(least / 100, 1.01 * rounding);

    /* From the normal's bar to Student's, since the noise is itself an estimate. */
    double degrees = (double)noise.degrees, bar = 2 * log((double)signal->count) + MARGIN;
    signal->bar = degrees * expm1(bar / (degrees + 1));
    sum_without_outliers(signal);
}

static double mean_of(const Signal *signal, size_t start, size_t end)
{
    return (signal->sums[end] - signal->sums[start]) / (double)(end - start);
}

/* The sum of squares that is left after fitting a constant, and after fitting a line. */
static double misfit_of_level(const Signal *signal, size_t start, size_t end)
{
    double mean = mean_of(signal, start, end);
    return signal->squares[end] - signal->squares[start] - (double)(end - start) * mean * mean;
}

static double misfit_of_line(const Signal *signal, size_t start, size_t end)
{
    double count = (double)(end - start), middle = (double)(start + end - 1) / 2;
    double product = signal->moments[end] - signal->moments[start] -
                     middle * (signal->sums[end] - signal->sums[start]);
    return misfit_of_level(signal, start, end) -
           12 * product * product / (count * (count * count - 1));
}

typedef struct {
    size_t start, index, end;
    double gain; /* By how much it lessens the sum of squares. */
} Split;

static Split best_split(const Signal *signal, size_t start, size_t end)
{
    Split best = { start, start, end, 0 };
    double count = (double)(end - start), mean = mean_of(signal, start, end);

    for (size_t index = start + MIN_RUN; index + MIN_RUN <= end; index++) {
        double left = (double)(index - start);
        double excess = signal->sums[index] - signal->sums[start] - left * mean;
        double gain = excess * excess * count / (left * (count - left));
        if (gain > best.gain)
            best = (Split){ start, index, end, gain };
    }
    return best;
}

static int compare_gains(const void *left, const void *right)
{
    double a = ((const Split *)left)->gain, b = ((const Split *)right)->gain;
    return (a < b) - (a > b);
}

/* Returns where each level starts, and then the count. */
static GArray *find_bounds(const Signal *signal)
{
    g_autoptr(GArray) splits = g_array_new(FALSE, FALSE, sizeof(Split));
    for (size_t length = signal->count; length >= (size_t)2 * MIN_RUN; length = length * 7 / 10) {
        for (size_t start = 0; start + length < signal->count + length / 2; start += length / 2) {
            size_t end = MIN(start + length, signal->count);
            Split split = best_split(signal, end - length, end);
            if (split.gain > signal->bar * signal->variance)
                g_array_append_val(splits, split);
        }
    }
    g_array_sort(splits, compare_gains);

    GArray *bounds = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_array_append_vals(bounds, (size_t[]){ 0, signal->count }, 2);
    for (guint i = 0; i < splits->len; i++) {
        const Split *split = &g_array_index(splits, Split, i);
        guint next = 1;
        while (g_array_index(bounds, size_t, next) <= split->start)
            next++;
        if (g_array_index(bounds, size_t, next) >= split->end)
            g_array_insert_val(bounds, next, split->index);
    }
    return bounds;
}

/* Noise that wanders is larger than its neighbouring differences show, so what is left counts too.
 */
static bool holds(const Signal *signal, Split split)
{
    if (split.gain == 0)
        return false;

    double left = fmin(misfit_of_level(signal, split.start, split.end) - split.gain,
                       misfit_of_line(signal, split.start, split.end));
    double variance = fmax(signal->variance, left / (double)(split.end - split.start));
    double size =
        mean_of(signal, split.index, split.end) - mean_of(signal, split.start, split.index);
    return split.gain > signal->bar * variance && fabs(size) > signal->least;
}

/* Puts each bound where it fits best between its neighbours, or drops it. */
static void settle_bounds(const Signal *signal, GArray *bounds)
{
    for (guint i = 1; i + 1 < bounds->len;) {
        size_t *bound = &g_array_index(bounds, size_t, i);
        Split split = best_split(signal, bound[-1], bound[1]);

        if (holds(signal, split)) {
            *bound = split.index;
            i++;
        } else {
            g_array_remove_index(bounds, i);
            i -= i > 1;
        }
    }
}

/* Whether one line fits the levels between two bounds better than their steps do. Each step has
 * to pay for its place. */
static bool is_slope(const Signal *signal, const size_t *first, const size_t *last)
{
    double misfit = 0, steps = (double)(last - first - 1);
    for (const size_t *bound = first; bound < last; bound++)
        misfit += misfit_of_level(signal, bound[0], bound[1]);

    double price = (steps - 1) * log((double)signal->count);
    return misfit_of_line(signal, *first, *last) < misfit + price * signal->variance;
}

GArray *change_points_find(const double *values, size_t count, double step, double least)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    if (count < (size_t)2 * MIN_RUN)
        return points;

    g_auto(Signal) signal = { .count = count };
    signal_read(&signal, values, step, least);
    g_autoptr(GArray) found = find_bounds(&signal);
    settle_bounds(&signal, found);

    const size_t *bounds = (const size_t *)found->data, *end = bounds + found->len - 1;
    for (const size_t *first = bounds; first + 2 <= end;) {
        const size_t *last = first + 2;
        while (last < end && is_slope(&signal, first, last + 1))
            last++;

        bool is_drift = is_slope(&signal, first, last);
        ChangePoint point = {
            .since = is_drift ? first[0] : first[1] - 1,
            .index = is_drift ? last[0] - 1 : first[1],
            .is_drift = is_drift,
            .before = statistics_median(values + first[0], first[1] - first[0]),
            .after = statistics_median(values + last[-1], last[0] - last[-1]),
        };
        if (point.before != point.after)
            g_array_append_val(points, point);
        first = last - 1;
    }
    return points;
}

/* Of the luck in two counts, by which a drift must pass them. */
#define DRIFT_ERRORS 5

void change_points_add_drift(const Cell *cells, const bool *is_explained, size_t count,
                             double least, GArray *points)
{
    struct {
        size_t index;
        double level;
    } extremes[2] = { 0 }; /* The lowest and the highest since the last drift. */
    double level = 0;

    for (size_t i = 1; i < count; i++) {
        if (!is_explained[i] && cells[i].value > 0 && cells[i - 1].value > 0)
            level += log(cells[i].value / cells[i - 1].value);

        for (int side = 0; side < 2; side++) {
            const Cell *from = &cells[extremes[side].index];
            double change = level - extremes[side].level, away = side ? -change : change;
            double luck = hypotf(from->error + from->step, cells[i].error + cells[i].step);

            if (away > fmax(least / 100, DRIFT_ERRORS * luck / fmax(cells[i].value, DBL_MIN))) {
                ChangePoint point = { extremes[side].index, i, true, from->value,
                                      from->value * exp(change) };
                g_array_append_val(points, point);
                extremes[0].index = extremes[1].index = i;
                extremes[0].level = extremes[1].level = level;
            } else if (away <= 0) {
                extremes[side].index = i;
                extremes[side].level = level;
            }
        }
    }
}
