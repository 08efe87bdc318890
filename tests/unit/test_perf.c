/* The perf engine's path, with page faults in place of instructions: every kernel counts those. */
#include "tests/unit/unit.h"

#include "worker/engines/perf.h"

#include <linux/perf_event.h>

/* Fills about 4,096 pages. */
#define TOUCH_PAGES \
    "awk 'BEGIN { s = sprintf(\"%4000s\", \"\"); for (i = 0; i < 4096; i++) a[i] = s i }'"

static guint64 count_faults(const char *line, int status)
{
    Launcher *launcher = direct_launcher_new(NULL);
    Counting counting = { .command = (const char *[]){ "sh", "-c", line, NULL },
                          .events = ONLY(EVENT_PAGE_FAULTS) };
    g_auto(Count) count = { 0 };

    assert_true(perf_engine.count(launcher, &counting, &count, NULL));
    assert_int_equal(count.ending.status, status);
    direct_launcher_free(launcher);
    return count.tally.counts[EVENT_PAGE_FAULTS];
}

TEST(children_count_even_if_nobody_waits_for_them)
{
    if (!perf_countable(ONLY(EVENT_PAGE_FAULTS)))
        skip();

    guint64 idle = count_faults("exit 3", 3);
    guint64 one = count_faults(TOUCH_PAGES, 0);
    guint64 three = count_faults(TOUCH_PAGES "; " TOUCH_PAGES "; " TOUCH_PAGES " &", 0);

    assert_in_range(idle, 1, 1000);
    assert_in_range(one, 4000, 6000);
    assert_in_range(three, 2.8 * one, 3.2 * one);
}

TEST(an_event_that_cannot_be_counted_is_an_error)
{
    Launcher *launcher = direct_launcher_new(NULL);
    Launch launch = { .arguments = (const char *[]){ "true", NULL },
                      .counters = &(Counter){ PERF_TYPE_SOFTWARE, 9999 },
                      .counter_count = 1 };
    g_auto(Ending) ending = { 0 };
    g_autoptr(GError) error = NULL;

    assert_false(launcher->run(launcher, &launch, &ending, &error));
    assert_contains(error->message, "perf_event_open");
    direct_launcher_free(launcher);
}

RUN_TESTS(cmocka_unit_test(children_count_even_if_nobody_waits_for_them),
          cmocka_unit_test(an_event_that_cannot_be_counted_is_an_error))
