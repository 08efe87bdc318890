/* main.c - pick the subcommand, and turn its error into a message and an exit status. */
#include "cli/cli.h"

#include "cli/deferred.h"
#include "cli/usage.h"
#include "core/text.h"
#include "worker/answers/answers.h"

#include <locale.h>
#include <stdio.h>

static const Command commands[] = {
    { .purpose = "on this machine" },
    { "compare", "weigh a change against its base", compare_command },
    { "init", "find a repository's benchmarks, and write its tare.yml", init_command },
    { "doctor", "check this machine and tare.yml, and say what to fix", doctor_command },
    { "schema", "print the JSON Schema of tare.yml", schema_command },
    { "count", "count the instructions that a command executes", count_command },
    { "mca", "estimate the cycles of two assembly or object files", mca_command },

    { .purpose = "to run the service" },
    { "serve", "run a server, with a worker built in", serve_command },
    { "worker", "weigh a server's revisions on this machine", worker_command },
    { "backup", "copy a server's database and key into a folder", backup_command },
    { "migrate", "copy a server's data from SQLite to PostgreSQL", migrate_command },
    { "token create", "make a token for a server", token_create_command },
    { "token list", "list a server's tokens", token_list_command },
    { "token revoke", "end a token, and its sessions", token_revoke_command },

    { .purpose = "for a server's clients" },
    { "project add", "add a repository to a server", project_add_command },
    { "project connect", "post a project's verdicts on its code reviews", project_connect_command },
    { "project disconnect", "stop posting them", project_disconnect_command },
    { "submit", "send a patch or a ref to a server", submit_command },
    { "report", "print a revision's report or log", report_command },
    { "import", "send another tool's results to a server", import_command },
    { "export", "print all of a project's results", export_command },
    { "history", "show a branch's changes, or a benchmark's values", history_command },
    { "backfill", "have past commits measured", backfill_command },
    { "list", "list projects, reviews or revisions", list_command },
    { 0 },
};

/* How many of the arguments spell the command's name; 0 if they do not. */
static int match(const Command *command, char **arguments)
{
    g_auto(GStrv) words = g_strsplit(command->name ? command->name : "", " ", -1);

    int count = 0;
    for (; words[count]; count++)
        if (g_strcmp0(words[count], arguments[count]) != 0)
            return 0;
    return count;
}

static int run(const Command *command, int argc, char **argv)
{
    g_autofree char *name = g_strconcat("tare ", command->name, NULL);
    g_set_prgname(name);

    g_autoptr(GError) error = NULL;
    bool is_ready = command->run == count_command || deferred_load(&error);
    int status = is_ready ? command->run(argc, argv, &error) : EXIT_INCONCLUSIVE;
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_set_errno(&error, "writing the output");
    if (!error)
        return status;

    g_autofree char *message = text_printable(error->message);
    cli_progress(NULL);
    cli_show(stderr, "tare: %s\n", message);
    return error_is_refusal(error) ? EXIT_REFUSED : EXIT_INCONCLUSIVE;
}

int main(int argc, char **argv)
{
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    reader_main(argc, argv, answerers);

    bool wants_help = g_strcmp0(argv[1], "help") == 0;
    char **arguments = argv + (wants_help ? 2 : 1);

    for (const Command *command = commands; command->purpose; command++) {
        int words = match(command, arguments);
        if (words > 0 && wants_help)
            return run(command, 2, (char *[]){ argv[0], "--help", NULL });
        if (words > 0)
            return run(command, argc - words, argv + words);
    }
    return usage_answer(commands, arguments, wants_help);
}
