/* unit.h - cmocka, and a main that runs the case named on the command line, or all.
 *
 * test_units.py starts each case in an empty folder of its own.
 */
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* cmocka and core/error.h both define fail, so include this file first. */
#include <cmocka.h>
#undef fail

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

#define assert_contains(text, part)                                          \
    do {                                                                     \
        const char *whole = (text);                                          \
        if (!whole || !strstr(whole, (part))) {                              \
            print_error("'%s' is not in: %s\n", (part), whole ? whole : ""); \
            _fail(__FILE__, __LINE__);                                       \
        }                                                                    \
    } while (0)

#define RUN_TESTS(...)                                     \
    int main(int argc, char **argv)                        \
    {                                                      \
        const struct CMUnitTest tests[] = { __VA_ARGS__ }; \
        if (argc > 1)                                      \
            cmocka_set_test_filter(argv[1]);               \
        return cmocka_run_group_tests(tests, NULL, NULL);  \
    }
