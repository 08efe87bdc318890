#include "tests/unit/unit.h"

#include "core/event.h"
#include "core/render/report.h"
#include "core/verdict/verdict.h"

static Status status_of(double base, double head)
{
    return difference_of_events((Pairs){ &base, &head, 1 }, 5, 100).status;
}

TEST(a_few_misses_are_no_change)
{
    assert_int_equal(status_of(0, 3), STATUS_UNCHANGED);
    assert_int_equal(status_of(30, 90), STATUS_UNCHANGED);
    assert_int_equal(status_of(0, 101), STATUS_REGRESSED);
    assert_int_equal(status_of(1e6, 1.04e6), STATUS_UNCHANGED);
    assert_int_equal(status_of(1e6, 0.9e6), STATUS_IMPROVED);
}

TEST(counters_that_waver_are_noisy_and_not_unchanged)
{
    const double base[] = { 1e6, 2e6, 3e6 }, head[] = { 3e6, 2.5e6, 1e6 };
    assert_int_equal(difference_of_events((Pairs){ base, head, 3 }, 5, 100).status, STATUS_NOISY);
}

static void add_event(json_t *report, Event event, double head, bool is_simulated)
{
    Row row = { "walk", event_metric(event), false, difference_of_values(1000, head, 5000), NULL };
    json_object_set_new(report_add_row(report, &row), "simulated", json_boolean(is_simulated));
}

TEST(a_rendered_report_says_what_was_simulated)
{
    g_autoptr(json_t) report = report_new_unmeasured("no count");
    add_event(report, EVENT_LOADS, 90000, true);
    add_event(report, EVENT_BRANCHES, 1000, true);
    add_event(report, EVENT_STORES, 1000, false);

    g_autofree char *text = report_render(report, FORMAT_TEXT);
    g_auto(GStrv) around_moved_row = g_strsplit(text, "loads (simulated)", -1);
    assert_int_equal(g_strv_length(around_moved_row), 3);
    assert_contains(text, "branches (simulated)");
    assert_contains(text, "5000%");
    assert_contains(text, "stores");
    assert_null(strstr(text, "stores (simulated)"));
}

RUN_TESTS(cmocka_unit_test(a_few_misses_are_no_change),
          cmocka_unit_test(counters_that_waver_are_noisy_and_not_unchanged),
          cmocka_unit_test(a_rendered_report_says_what_was_simulated))
