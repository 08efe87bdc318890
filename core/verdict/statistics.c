#include "core/verdict/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define FEW_VALUES 64

double statistics_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* For the few values that most medians are of, this is several times quicker than qsort. */
static void sort_by_insertion(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

double statistics_median(const double *values, size_t count)
{
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    if (count <= FEW_VALUES)
        sort_by_insertion(sorted, count);
    else
        qsort(sorted, count, sizeof *sorted, compare_values);
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
}

double statistics_deviation(const double *values, size_t count)
{
    double mean = statistics_mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
}

/* P(|T| < t), where angle = atan(t / √degrees). For whole degrees it is a finite series. */
static double probability_within(double angle, size_t degrees)
{
    bool is_odd = degrees % 2 == 1;
    double term = is_odd ? cos(angle) : 1, sum = 0;

    for (size_t power = is_odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (double)(power + 1) / (double)(power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) * M_2_PI : sin(angle) * sum;
}

double statistics_t_quantile(double probability, size_t degrees_of_freedom)
{
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        if (probability_within(middle, degrees_of_freedom) < 1 - probability)
            low = middle;
        else
            high = middle;
    }
    return tan(low) * sqrt((double)degrees_of_freedom);
}
