/* python.c - the test files that take pytest-benchmark's fixture. */
#include "worker/scout/site.h"

#define TAKES_FIXTURE "^\\s*(async )?def test\\w*\\([^)]*\\bbenchmark\\b"

/* The project's own options may measure coverage, skip the benchmarks or spread them over cores. */
#define PYTEST \
    "-m pytest -q -p no:cacheprovider -o addopts= --benchmark-only --benchmark-max-time=0.02"

bool draft_python(Site *site, Draft *draft)
{
    g_autoptr(GPtrArray) files = site_find(site, "\\.py$", TAKES_FIXTURE);
    g_autoptr(GPtrArray) in_src = site_find(site, "^src/.*\\.py$", NULL);
    g_autoptr(GPtrArray) extensions = site_find(site, "^setup\\.py$", "ext_modules");

    if (extensions->len > 0)
        draft_add(draft->build, "CFLAGS=\"-O2 -g $CFLAGS\" python3 setup.py build_ext --inplace");
    if (files->len == 0)
        return true;

    g_autoptr(GString) arguments = g_string_new(PYTEST);
    for (guint i = 0; i < files->len; i++)
        add_word(arguments, " ", files->pdata[i]);

    /* The checkout comes before any copy that is installed. */
    const char *path = in_src->len > 0 ? "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} " : "";
    Candidate *candidate = draft_add_benchmark(
        draft, "pytest", g_strconcat(path, "python3 ", arguments->str, NULL), "pytest-benchmark");
    candidate->other_run = g_strconcat(path, "/usr/bin/python3 ", arguments->str, NULL);
    return true;
}
