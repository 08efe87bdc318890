/* backup.c - tare backup: copy a server's database and key. */
#include "cli/cli.h"

#include "server/backup.h"

int backup_command(int argc, char **argv, GError **error)
{
    g_auto(DataOptions) data = { 0 };
    g_autoptr(GOptionContext) context = cli_options(
        "DIR",
        "Copies a server's database and its secret key into a new folder, while it runs or not.\n"
        "Whoever can read that folder can read every stored credential.",
        (GOptionEntry[]){ { 0 } });
    data_options_add(&data, context);

    if (!cli_parse(context, argc, argv, 1, error))
        return EXIT_REFUSED;
    return backup_make(&data, argv[1], error) ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}
