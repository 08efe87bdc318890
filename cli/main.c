/* main.c - pick the subcommand, and turn its error into a message and an exit status. */
#include "cli/cli.h"

#include "cli/deferred.h"
#include "core/text.h"

#include <locale.h>
#include <stdio.h>

#define VERSION "0.1.0"

typedef struct {
    const char *name; /* One word, or two. */
    const char *purpose;
    int (*run)(int argc, char **argv, GError **error);
} Command;

static const Command commands[] = {
    { "compare", "weigh a change against its base, on this machine", compare_command },
    { "init", "find a repository's benchmarks, and write its tare.yml", init_command },
    { "doctor", "check this machine and tare.yml, and say what to fix", doctor_command },
    { "schema", "print the JSON Schema of tare.yml", schema_command },
    { "count", "count the instructions that a command executes", count_command },
    { "mca", "estimate the cycles of two assembly or object files", mca_command },
    { "serve", "run the service", serve_command },
    { "worker", "weigh a server's revisions on this machine", worker_command },
    { "migrate", "copy a server's data from SQLite to PostgreSQL", migrate_command },
    { "token create", "make a token for a server", token_create_command },
    { "token list", "list a server's tokens", token_list_command },
    { "token revoke", "end a token, and its sessions", token_revoke_command },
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
};

static void print_usage(FILE *stream)
{
    fputs("Usage: tare COMMAND [OPTION...]\n\nCommands:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-20s%s\n", commands[i].name, commands[i].purpose);
    fputs("\n'tare COMMAND --help' lists a command's options.\n", stream);
}

/* How many of the arguments spell the command's name; 0 if they do not. */
static int match(const Command *command, char **arguments)
{
    g_auto(GStrv) words = g_strsplit(command->name, " ", -1);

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

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        int words = match(&commands[i], argv + 1);
        if (words > 0)
            return run(&commands[i], argc - words, argv + words);
    }

    const char *last = argv[argc - 1];
    if (g_str_equal(last, "--version")) {
        puts("tare " VERSION);
        return EXIT_PASSED;
    }
    if (g_str_equal(last, "--help") || g_str_equal(last, "-h") || g_str_equal(last, "help")) {
        print_usage(stdout);
        return EXIT_PASSED;
    }

    if (argc > 1)
        fprintf(stderr, "tare: unknown command '%s'\n\n", argv[1]);
    print_usage(stderr);
    return EXIT_REFUSED;
}
