/* doctor.c - `tare doctor`: check all that a report needs, and say how to mend what is amiss. */
#include "cli/cli.h"

#include "core/text.h"
#include "worker/workshop/checkup.h"
#include "worker/workshop/toolchains.h"

#include <stdio.h>

static void print_finding(void *is_broken, Health health, const char *subject, const char *words)
{
    static const char *const labels[] = {
        [HEALTH_GOOD] = "ok", [HEALTH_LIMITED] = "note", [HEALTH_BROKEN] = "FAIL"
    };

    g_autofree char *printable = text_printable(words);
    g_autoptr(GString) indented = g_string_new(printable);
    g_string_replace(indented, "\n", "\n                  ", 0);

    cli_show(stdout, "%-6s%-12s%s\n", labels[health], subject, indented->str);
    *(bool *)is_broken |= health == HEALTH_BROKEN;
}

int doctor_command(int argc, char **argv, GError **error)
{
    g_autofree char *repository = NULL;
    g_auto(WorkshopOptions) options = { 0 };
    const GOptionEntry entries[] = {
        { "repo", 0, 0, G_OPTION_ARG_FILENAME, &repository,
          "The repository (default: the one that you are in)", "DIR" },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context =
        cli_options(NULL,
                    "Checks the sandbox, the engines, llvm-mca and tare.yml, and says how to fix "
                    "each problem.\n"
                    "Exit status: 0 if tare can make reports here, 3 if not, 2 for bad usage.",
                    entries);
    workshop_add_options(context, &options);
    if (!cli_parse(context, argc, argv, 0, error))
        return EXIT_REFUSED;
    if (repository && !g_file_test(repository, G_FILE_TEST_IS_DIR))
        return fail(error, ERROR_INVALID, "--repo %s is not a folder", repository);

    toolchains_mount(&options, repository ? repository : ".");
    g_autofree char *root = project_root(repository ? repository : ".");

    bool is_broken = false;
    if (!checkup(&options, root, &(Chart){ print_finding, &is_broken }, error))
        return EXIT_REFUSED;
    return is_broken ? EXIT_INCONCLUSIVE : EXIT_PASSED;
}
