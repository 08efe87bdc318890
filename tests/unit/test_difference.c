#include "tests/unit/unit.h"

#include "core/verdict/difference.h"
#include "core/verdict/statistics.h"

#include <math.h>

#define FLOOR 0.2
#define TIME_FLOOR 10

typedef double (*Draw)(GRand *random);

static double exact_count(GRand *random G_GNUC_UNUSED)
{
    return 1e8;
}

/* Like Lua's tables: a few collisions, each there or not, that span 2.4%. */
static double lucky_count(GRand *random)
{
    double count = 1e8 + g_rand_double_range(random, 0, 2e4);
    for (int i = 0; i < 3; i++)
        count += g_rand_int_range(random, 0, 4) == 0 ? 8e5 : 0;
    return count;
}

static double wild_count(GRand *random)
{
    return g_rand_double_range(random, 1e8, 1.3e8);
}

static double quiet_time(GRand *random)
{
    return g_rand_double_range(random, 100, 103);
}

static double disturbed_time(GRand *random)
{
    return quiet_time(random) * (g_rand_int_range(random, 0, 4) ? 1 : 1 + g_rand_double(random));
}

/* Draws pairs as a job does, until the difference is settled or the most are taken. */
static Difference settle(GRand *random, Draw draw, double ratio, bool is_time)
{
    double base[MAX_TIMED_PAIRS], head[MAX_TIMED_PAIRS];
    Difference difference = { 0 };

    for (size_t i = 0; i < (is_time ? MAX_TIMED_PAIRS : MAX_REPEATS) && !difference.is_settled;
         i++) {
        base[i] = draw(random);
        head[i] = draw(random) * ratio;
        Pairs pairs = { base, head, i + 1 };
        difference = is_time ? difference_of_timings(pairs, TIME_FLOOR, 1)
                             : difference_of_counts(pairs, FLOOR);
    }
    return difference;
}

/* In how many of 1,000 seeded trials the status comes out. */
static int tally(Draw draw, double ratio, bool is_time, Status status)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int count = 0;
    for (int trial = 0; trial < 1000; trial++)
        count += settle(random, draw, ratio, is_time).status == status;
    return count;
}

TEST(t_quantiles_match_the_tables)
{
    assert_float_equal(statistics_t_quantile(0.05, 1), 12.706, 0.001);
    assert_float_equal(statistics_t_quantile(0.05, 2), 4.303, 0.001);
    assert_float_equal(statistics_t_quantile(0.01, 5), 4.032, 0.001);
    assert_float_equal(statistics_t_quantile(0.001, 30), 3.646, 0.001);
}

TEST(exact_counts_settle_at_once)
{
    Difference same = settle(NULL, exact_count, 1.0019, false);
    assert_int_equal(same.status, STATUS_UNCHANGED);
    assert_int_equal(same.repeats, MIN_REPEATS);

    Difference more = settle(NULL, exact_count, 1.0021, false);
    assert_int_equal(more.status, STATUS_REGRESSED);
    assert_int_equal(more.repeats, REPEATS_FOR_A_MOVE);
    assert_float_equal(more.percent, 0.21, 1e-6);
    assert_float_equal(more.threshold, FLOOR, 0);

    assert_int_equal(settle(NULL, exact_count, 0.99, false).status, STATUS_IMPROVED);
}

TEST(luck_raises_no_alarm_and_hides_no_change)
{
    assert_in_range(tally(lucky_count, 1, false, STATUS_UNCHANGED), 999, 1000);
    assert_in_range(tally(lucky_count, 1.013, false, STATUS_REGRESSED), 999, 1000);
    assert_in_range(tally(lucky_count, 0.987, false, STATUS_IMPROVED), 999, 1000);
}

TEST(a_wild_count_is_never_unchanged)
{
    assert_int_equal(tally(wild_count, 1, false, STATUS_UNCHANGED), 0);
    assert_in_range(tally(wild_count, 1, false, STATUS_NOISY), 995, 1000);
}

TEST(a_change_from_zero_has_no_percentage)
{
    Difference difference = difference_of_values(0, 5, FLOOR);
    assert_int_equal(difference.status, STATUS_REGRESSED);
    assert_true(isnan(difference.percent));
    assert_int_equal(difference_of_values(0, 0, FLOOR).status, STATUS_UNCHANGED);
}

TEST(quiet_times_stop_early)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    assert_int_equal(settle(random, quiet_time, 1, true).repeats, MIN_REPEATS);
    assert_int_equal(tally(quiet_time, 1.15, true, STATUS_REGRESSED), 1000);
    assert_int_equal(tally(quiet_time, 1 / 1.15, true, STATUS_IMPROVED), 1000);
}

TEST(disturbed_times_raise_no_alarm_and_hide_no_slowdown)
{
    assert_in_range(tally(disturbed_time, 1.04, true, STATUS_REGRESSED), 0, 2);
    assert_in_range(tally(disturbed_time, 1.3, true, STATUS_REGRESSED), 950, 1000);
    assert_in_range(tally(disturbed_time, 1.3, true, STATUS_UNCHANGED), 0, 10);
}

static Difference printed(double base, double head, double step)
{
    Pairs pairs = { (double[]){ base, base, base }, (double[]){ head, head, head }, 3 };
    return difference_of_printed_counts(pairs, FLOOR, step);
}

TEST(one_printed_digit_is_no_change_and_no_proof_of_none)
{
    assert_int_equal(printed(1000, 1100, 100).status, STATUS_UNCHANGED);
    assert_true(printed(1000, 1100, 100).is_coarse);
    assert_int_equal(printed(0, 100, 100).status, STATUS_UNCHANGED);
    assert_true(printed(0, 100, 100).is_coarse);

    assert_int_equal(printed(1000, 1200, 100).status, STATUS_REGRESSED);
    assert_false(printed(1000, 1200, 100).is_coarse);
    assert_int_equal(printed(1000, 1100, 0).status, STATUS_REGRESSED);
    assert_false(printed(1000, 1000, 1).is_coarse);

    assert_int_equal(printed(1000, 996, difference_step(10, 1)).status, STATUS_UNCHANGED);
    assert_int_equal(printed(600, 1e6, difference_step(1, 1e6)).status, STATUS_REGRESSED);
}

TEST(a_few_pages_of_memory_are_no_change)
{
    double base[] = { 1.50e6, 1.56e6, 1.50e6 }, near[] = { 1.7e6, 1.7e6, 1.7e6 };
    double far[] = { 3e6, 3.1e6, 3e6 };

    assert_int_equal(difference_of_memory((Pairs){ base, near, 3 }, 5).status, STATUS_UNCHANGED);
    assert_int_equal(difference_of_memory((Pairs){ base, far, 3 }, 5).status, STATUS_REGRESSED);
}

RUN_TESTS(cmocka_unit_test(t_quantiles_match_the_tables),
          cmocka_unit_test(exact_counts_settle_at_once),
          cmocka_unit_test(luck_raises_no_alarm_and_hides_no_change),
          cmocka_unit_test(a_wild_count_is_never_unchanged),
          cmocka_unit_test(a_change_from_zero_has_no_percentage),
          cmocka_unit_test(one_printed_digit_is_no_change_and_no_proof_of_none),
          cmocka_unit_test(quiet_times_stop_early),
          cmocka_unit_test(disturbed_times_raise_no_alarm_and_hide_no_slowdown),
          cmocka_unit_test(a_few_pages_of_memory_are_no_change))
