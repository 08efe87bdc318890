/* Change points on seeded series, whose noise is 1 at a level of 100. */
#include "tests/unit/unit.h"

#include "core/history/change_points.h"

#include <math.h>

#define LENGTH 300
#define SERIES 400
#define TOLERANCE 2 /* In commits. */

typedef double (*NoiseSource)(GRand *random);

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

/* Now and then the machine is busy. */
static double spiky(GRand *random)
{
    return normal(random) + (g_rand_int_range(random, 0, 50) == 0 ? 30 : 0);
}

static GArray *find(const double *values)
{
    return change_points_find(values, LENGTH, 0, 0.2);
}

static void check_steps(NoiseSource noise)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int made = 0, found = 0, right = 0;

    for (int series = 0; series < SERIES; series++) {
        double values[LENGTH], level = 100;
        bool is_step[LENGTH + TOLERANCE] = { 0 };

        for (int i = 0, next = g_rand_int_range(random, 15, 100); i < LENGTH; i++) {
            if (i == next && i <= LENGTH - 15) {
                level += g_rand_boolean(random) ? 3 : -3;
                next += g_rand_int_range(random, 15, 100);
                is_step[i] = true;
                made++;
            }
            values[i] = level + noise(random);
        }

        g_autoptr(GArray) points = find(values);
        found += (int)points->len;
        for (guint i = 0; i < points->len; i++) {
            const ChangePoint *point = &g_array_index(points, ChangePoint, i);
            for (size_t at = point->index - TOLERANCE; at <= point->index + TOLERANCE; at++) {
                right += is_step[at] && !point->is_drift;
                is_step[at] = false;
            }
        }
    }

    print_message("precision %.3f, recall %.3f\n", (double)right / found, (double)right / made);
    assert_true(right >= 0.95 * found && right >= 0.95 * made);
}

TEST(steps_of_three_times_the_noise_are_found)
{
    check_steps(normal);
    check_steps(spiky);
}

static int count_alarms(NoiseSource noise, size_t length)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int alarms = 0;

    for (int series = 0; series < 1000; series++) {
        double values[LENGTH];
        for (size_t i = 0; i < length; i++)
            values[i] = 100 + noise(random);

        g_autoptr(GArray) points = change_points_find(values, length, 0, 0.2);
        alarms += points->len > 0;
    }
    print_message("%d of 1000 flat series of %zu\n", alarms, length);
    return alarms;
}

TEST(flat_series_seldom_have_a_change)
{
    static const size_t lengths[] = { 6, 10, 30, LENGTH };
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        assert_in_range(count_alarms(normal, lengths[i]), 0, 10);
        assert_in_range(count_alarms(spiky, lengths[i]), 0, 10);
    }
}

TEST(a_slope_is_one_drift)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int drifts = 0;

    for (int series = 0; series < 100; series++) {
        double values[LENGTH];
        for (int i = 0; i < LENGTH; i++)
            values[i] = 100 + 0.03 * i + normal(random);

        g_autoptr(GArray) points = find(values);
        drifts += points->len == 1 && g_array_index(points, ChangePoint, 0).is_drift;
    }
    print_message("%d of 100\n", drifts);
    assert_in_range(drifts, 90, 100);
}

TEST(exact_values_step_from_zero_but_not_by_a_printed_digit)
{
    g_autoptr(GArray) from_zero = change_points_find((double[]){ 0, 0, 0, 2, 2, 2 }, 6, 1, 0.2);
    g_autoptr(GArray) rounded = change_points_find((double[]){ 7, 7, 7, 8, 8, 8 }, 6, 1, 0.2);

    assert_int_equal(from_zero->len, 1);
    assert_int_equal(g_array_index(from_zero, ChangePoint, 0).index, 3);
    assert_int_equal(rounded->len, 0);
}

RUN_TESTS(cmocka_unit_test(steps_of_three_times_the_noise_are_found),
          cmocka_unit_test(flat_series_seldom_have_a_change),
          cmocka_unit_test(a_slope_is_one_drift),
          cmocka_unit_test(exact_values_step_from_zero_but_not_by_a_printed_digit))
