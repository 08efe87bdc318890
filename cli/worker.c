/* worker.c - tare worker: weigh a server's revisions on this machine. */
#include "cli/cli.h"

#include "cli/daemon.h"
#include "cli/journal.h"
#include "worker/worker.h"

int worker_command(int argc, char **argv, GError **error)
{
    g_auto(WorkshopOptions) options = { 0 };
    g_autoptr(GOptionContext) context =
        cli_options(NULL,
                    "Takes jobs from the server at TARE_SERVER, with the worker token in\n"
                    "TARE_TOKEN, until SIGTERM or SIGINT.",
                    (const GOptionEntry[]){ { 0 } });
    journal_add_options(context);
    workshop_add_options(context, &options);

    Endpoint endpoint;
    if (!cli_parse(context, argc, argv, 0, error) || !endpoint_from_environment(&endpoint, error))
        return EXIT_REFUSED;

    const atomic_bool *stop = daemon_begin();
    g_autoptr(Workshop) workshop = workshop_open(&options, error);
    if (!workshop)
        return EXIT_INCONCLUSIVE;

    g_message("ready for jobs");
    return worker_run(workshop, &endpoint, stop, error) ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}
