/* statistics.h - the few textbook quantities that verdicts rest on. */
#pragma once

#include <stddef.h>

double statistics_mean(const double *values, size_t count);
double statistics_median(const double *values, size_t count);

/* The sample's standard deviation; 0 for a single value. */
double statistics_deviation(const double *values, size_t count);

/* The t that Student's distribution passes, to either side, with the given probability. */
double statistics_t_quantile(double probability, size_t degrees_of_freedom);
