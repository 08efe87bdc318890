#include "tests/unit/unit.h"

#include "core/log.h"
#include "core/render/report.h"
#include "core/units.h"
#include "core/verdict/verdict.h"

static void add_row(json_t *report, const char *benchmark, Difference difference, bool decides)
{
    report_add_row(report,
                   &(Row){ benchmark, metric_find("instructions"), decides, difference, NULL });
}

static const char *verdict_of(Status one, Status other, bool other_decides)
{
    g_autoptr(json_t) report = report_new();
    add_row(report, "one", difference_unknown(one, 0.2), true);
    add_row(report, "other", difference_unknown(other, 0.2), other_decides);
    report_conclude(report);
    return g_intern_string(json_get_text(report, "verdict"));
}

TEST(the_first_verdict_that_applies_wins)
{
    assert_string_equal(verdict_of(STATUS_REGRESSED, STATUS_FAILED, true), "regressed");
    assert_string_equal(verdict_of(STATUS_IMPROVED, STATUS_REGRESSED, true), "regressed");
    assert_string_equal(verdict_of(STATUS_IMPROVED, STATUS_NOISY, true), "inconclusive");
    assert_string_equal(verdict_of(STATUS_UNCHANGED, STATUS_REMOVED, true), "inconclusive");
    assert_string_equal(verdict_of(STATUS_UNCHANGED, STATUS_INCOMPARABLE, true), "inconclusive");
    assert_string_equal(verdict_of(STATUS_UNCHANGED, STATUS_IMPROVED, true), "improved");
    assert_string_equal(verdict_of(STATUS_UNCHANGED, STATUS_ADDED, true), "unchanged");
    assert_string_equal(verdict_of(STATUS_UNCHANGED, STATUS_REGRESSED, false), "unchanged");
}

TEST(nothing_compared_is_inconclusive)
{
    assert_string_equal(verdict_of(STATUS_ADDED, STATUS_UNCHANGED, false), "inconclusive");
}

TEST(the_headline_names_the_worst_row)
{
    g_autoptr(json_t) report = report_new();
    add_row(report, "small", difference_of_values(1000000, 1010000, 0.2), true);
    add_row(report, "better", difference_of_values(1000000, 500000, 0.2), true);
    add_row(report, "parse", difference_of_values(1204311, 1251902, 0.2), true);
    report_conclude(report);

    g_autofree char *text = report_render(report, FORMAT_TEXT);
    assert_true(g_str_has_prefix(
        text, "Regressed: parse executes 3.95% more instructions, and 1 more row regressed."
              " Over 3 rows of instructions, the geometric mean is -19.33%.\n"));
    assert_contains(text, "  parse      instructions  1,204,311  1,251,902   +3.95%       0.2%  "
                          "regressed\n");
    assert_null(strchr(text, '\033'));

    g_autofree char *coloured = report_render(report, FORMAT_COLOURED_TEXT);
    assert_contains(coloured, "\033[1;31mRegressed:\033[0m");
}

TEST(the_headline_rounds_as_its_row_does)
{
    g_autoptr(json_t) report = report_new();
    add_row(report, "parse", difference_of_values(800000, 809000, 0.2), true);
    report_conclude(report);

    g_autofree char *text = report_render(report, FORMAT_TEXT);
    assert_contains(text, "executes 1.13% more");
    assert_contains(text, "+1.13%");
}

TEST(a_base_of_zero_shows_the_amount)
{
    g_autoptr(json_t) report = report_new();
    add_row(report, "idle", difference_of_values(0, 1500, 0.2), true);
    report_conclude(report);

    g_autofree char *text = report_render(report, FORMAT_TEXT);
    assert_contains(text, "idle moves by +1,500 in instructions");
    assert_null(strstr(text, "nan"));
}

TEST(peoples_text_stays_text)
{
    g_autoptr(json_t) report = report_new();
    add_row(report, "a|b `c` \033[2J@team", difference_of_values(100, 200, 0.2), true);
    report_add_failure(report, "head", NULL, "'<img src=x>\n/close @team' failed", "```\n# Title");
    report_conclude(report);

    g_autofree char *markdown = report_render(report, FORMAT_MARKDOWN);
    assert_contains(markdown, "| `` a\u2223b `c` @team `` | instructions |");
    assert_contains(markdown, "'\\<img src=x\\> /close @\u2060team' failed");
    assert_contains(markdown, "````text\n```\n# Title\n````\n");

    g_autofree char *text = report_render(report, FORMAT_TEXT);
    assert_null(strchr(text, '\033'));
}

TEST(an_excerpt_keeps_the_first_error)
{
    g_autoptr(GString) log = g_string_new("cc -c a.c\na.c:3: error: no such field\n");
    for (int i = 0; i < 100; i++)
        g_string_append_printf(log, "cc -c other%d.c\r\n", i);

    g_autofree char *excerpt = log_excerpt(log->str, log->len);
    assert_true(g_str_has_prefix(excerpt, "a.c:3: error: no such field\n"));
    assert_true(g_str_has_suffix(excerpt, "cc -c other98.c\ncc -c other99.c\n"));
    assert_null(strstr(excerpt, "other50"));
}

static void assert_formats(double value, const char *unit, const char *expected)
{
    g_autofree char *text = units_format(value, unit);
    assert_string_equal(text, expected);
}

TEST(numbers_read_well)
{
    assert_formats(-123456, "count", "-123,456");
    assert_formats(7.25, "count", "7.25");
    assert_formats(12400000, "ns", "12.4 ms");
    assert_formats(999900, "ns", "1.00 ms");
    assert_formats(64 << 20, "bytes", "64 MiB");
}

RUN_TESTS(cmocka_unit_test(the_first_verdict_that_applies_wins),
          cmocka_unit_test(nothing_compared_is_inconclusive),
          cmocka_unit_test(the_headline_names_the_worst_row),
          cmocka_unit_test(the_headline_rounds_as_its_row_does),
          cmocka_unit_test(a_base_of_zero_shows_the_amount),
          cmocka_unit_test(peoples_text_stays_text),
          cmocka_unit_test(an_excerpt_keeps_the_first_error), cmocka_unit_test(numbers_read_well))
