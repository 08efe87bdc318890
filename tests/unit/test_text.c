#include "tests/unit/unit.h"

#include "core/amount.h"
#include "core/moment.h"
#include "core/text.h"

TEST(escape_sequences_and_controls_are_dropped)
{
    g_autofree char *text = text_printable("\033[1;31merror\033[0m:\a\r\n\tnext\033[");
    assert_string_equal(text, "error:\n\tnext");
}

TEST(bad_bytes_are_replaced)
{
    g_autofree char *text = text_one_line("caf\xE9\nbar");
    assert_string_equal(text, "caf\uFFFD bar");
}

TEST(nothing_is_left_that_yaml_or_xml_takes_amiss)
{
    g_autofree char *text = text_one_line("a\u2028b\u2029c\uFFFE\uFFFF");
    assert_string_equal(text, "a b c\uFFFD\uFFFD");
}

TEST(shortening_counts_characters)
{
    g_autofree char *whole = text_shorten("größe", 5);
    g_autofree char *cut = text_shorten("größer", 5);
    assert_string_equal(whole, "größe");
    assert_string_equal(cut, "größ…");
}

TEST(the_first_and_last_times_still_sort_as_text)
{
    g_autofree char *first = moment_format(moment_parse("0276-05-13"));
    g_autofree char *last = moment_format(moment_parse("9999-12-31T23:00:00-05:00"));
    assert_string_equal(first, "1970-01-01T00:00:00.000Z");
    assert_string_equal(last, "9999-12-31T23:59:59.999Z");
    assert_true(moment_parse("1970-01-01"));
}

TEST(an_amount_fits_a_signed_number_whatever_its_suffix)
{
    guint64 amount;
    assert_true(amount_parse("8388607T", &in_bytes, &amount));
    assert_int_equal(amount, 8388607ULL << 40);
    assert_false(amount_parse("8388608T", &in_bytes, &amount));
}

RUN_TESTS(cmocka_unit_test(an_amount_fits_a_signed_number_whatever_its_suffix),
          cmocka_unit_test(the_first_and_last_times_still_sort_as_text),
          cmocka_unit_test(escape_sequences_and_controls_are_dropped),
          cmocka_unit_test(bad_bytes_are_replaced),
          cmocka_unit_test(nothing_is_left_that_yaml_or_xml_takes_amiss),
          cmocka_unit_test(shortening_counts_characters))
