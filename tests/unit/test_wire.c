#include "tests/unit/unit.h"

#include "worker/reader/wire.h"

TEST(a_list_of_texts_stops_at_one_that_ends_within_an_escape)
{
    g_autoptr(json_t) packed = json_pack("[s s s]", "caf\\351\\\\", "a\\\\\\", "b");
    g_auto(GStrv) texts = wire_unpack_texts(packed);

    assert_string_equal(texts[0], "caf\xE9\\");
    assert_null(texts[1]);
}

RUN_TESTS(cmocka_unit_test(a_list_of_texts_stops_at_one_that_ends_within_an_escape))
