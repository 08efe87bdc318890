/* worker.c - tare worker: weigh a server's revisions on this machine. */
#include "cli/cli.h"

#include "cli/daemon.h"
#include "cli/journal.h"
#include "core/labels.h"
#include "worker/worker.h"

#include <unistd.h>

static bool choose_name(char **name, GError **error)
{
    if (!*name)
        *name = g_strdup_printf("%s:%d", g_get_host_name(), getpid());
    return worker_name_is_valid(*name) ||
           fail(error, ERROR_INVALID, "--name must be " WORKER_NAME_RULE);
}

int worker_command(int argc, char **argv, GError **error)
{
    g_auto(WorkshopOptions) options = { 0 };
    g_autofree char *name = NULL;
    g_auto(GStrv) label_lists = NULL;
    const GOptionEntry entries[] = {
        { "name", 0, 0, G_OPTION_ARG_STRING, &name,
          "What the server lists it as (default: the host's name and the process id)", "NAME" },
        { "label", 0, 0, G_OPTION_ARG_STRING_ARRAY, &label_lists,
          "Take jobs that ask for this label too; repeatable", "NAME" },
        { 0 },
    };
    g_autoptr(GOptionContext) context =
        cli_options(NULL,
                    "Takes jobs from the server at TARE_SERVER, with the worker token in\n"
                    "TARE_TOKEN. At SIGTERM it finishes its job and exits; at a second, or at\n"
                    "SIGINT, it gives the job back.",
                    entries);
    journal_add_options(context);
    workshop_add_options(context, &options);

    Shift shift = { 0 };
    g_autoptr(json_t) labels = NULL;
    if (!cli_parse(context, argc, argv, 0, error) || !choose_name(&name, error) ||
        !(labels = labels_parse((const char *const *)label_lists, "--label", error)) ||
        !endpoint_from_environment(&shift.endpoint, error))
        return EXIT_REFUSED;

    shift = (Shift){ shift.endpoint, name, labels, daemon_begin(), daemon_hurry() };
    g_autoptr(Workshop) workshop = workshop_open(&options, error);
    if (!workshop)
        return EXIT_INCONCLUSIVE;

    g_message("ready for jobs");
    return worker_run(workshop, &shift, error) ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}
