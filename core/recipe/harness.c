#include "core/recipe/harness.h"

#include <string.h>

static const struct {
    const char *harness, *setting;
    const char *unless; /* A text in the command that rules it out, or NULL. */
} defaults[] = {
    /* One cold call would size the rounds, and in short ones the timer's own cost shows. Of two
     * values, pytest takes the later. */
    { "pytest-benchmark",
      "PYTEST_ADDOPTS=\"--benchmark-min-time=0.001 --benchmark-warmup=on "
      "--benchmark-warmup-iterations=1 $PYTEST_ADDOPTS\"",
      NULL },

    /* The table may have a single digit for a case. Two copies of the JSON would be mingled. */
    { "google-benchmark", "BENCHMARK_FORMAT=\"${BENCHMARK_FORMAT:-json}\"", "/dev/stdout" },
};

char *harness_command(const ResultFormat *harness, const char *run)
{
    for (size_t i = 0; harness && i < G_N_ELEMENTS(defaults); i++)
        if (g_str_equal(format_name(harness), defaults[i].harness) &&
            !(defaults[i].unless && strstr(run, defaults[i].unless)))
            return g_strdup_printf("export %s; %s", defaults[i].setting, run);
    return g_strdup(run);
}
