#include "tests/unit/unit.h"

#include "core/recipe/script.h"

static void assert_stages(const char *script, const char *expected)
{
    g_auto(GStrv) stages = script_split(script);
    g_autofree char *joined = g_strjoinv("¦", stages);
    assert_string_equal(joined, expected);
}

TEST(plain_commands_are_split_off)
{
    assert_stages("CFLAGS='-O2 -g' ./configure && make -j\"$TARE_JOBS\"",
                  "CFLAGS='-O2 -g' ./configure ¦ make -j\"$TARE_JOBS\"");
    assert_stages("# why\na \\\n  b >log 2>&1\n\nc; d | e\n", "a \\\n  b >log 2>&1¦c¦ d | e\n");
    assert_stages("a 'x && y' && b", "a 'x && y' ¦ b");
    assert_stages("a \"${B:-c}\" ${D:+-E=\"f $D\"} && g", "a \"${B:-c}\" ${D:+-E=\"f $D\"} ¦ g");
    assert_stages("a;b;c;d;e;f", "a¦b¦c¦d¦e;f");
}

TEST(settings_are_repeated)
{
    assert_stages(
        "export A='x'; cd b && c && d",
        "export A='x' || exit\ncd b  || exit\nc ¦export A='x' || exit\ncd b  || exit\n d");
    assert_stages("A=1\nb\nc", "A=1 || exit\nb¦A=1 || exit\nc");
    assert_stages("a && cd b && (c)", "a ¦ cd b && (c)");
}

TEST(all_else_stays_whole)
{
    static const char *const scripts[] = {
        "",
        "make\n",
        "make\n# done\n",
        "cd a && make",
        "a || b && c",
        "a | b && c",
        "a && b & c",
        "mkdir a && cd $_",
        ". ./env && make",
        "eval x && make",
        "A=1 read B && make",
        "$SETUP && make",
        "'cd' a && make",
        "A=$(date) && make",
        "a \"`b`\" && c",
        "a ${B:=1} && c",
        "a ${B:-${C:=1}} && d",
        "a ${B:-$(c)} && d",
        "cd a* && b && c",
        "f() { a; }\nf",
        "if a; then b; fi",
        "while a\ndo b\ndone",
        "cat <<END\na\nEND\nb",
        "a # b; c\nd",
        "! a && b",
        "trap a EXIT; b; c",
        "ulimit -s 64 && a",
        "export -p >>saved; b; c",
        "A=1>log; b; c",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        assert_stages(scripts[i], scripts[i]);
}

RUN_TESTS(cmocka_unit_test(plain_commands_are_split_off), cmocka_unit_test(settings_are_repeated),
          cmocka_unit_test(all_else_stays_whole))
