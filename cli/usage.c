#include "cli/usage.h"

#include "core/text.h"

#define VERSION "0.1.0"
#define ROW "  %-20s%s\n"

static const char *const variables[][2] = {
    { "TARE_SERVER", "the server's address, for clients and workers" },
    { "TARE_TOKEN", "the token that they send" },
    { "TARE_ALLOW_HTTP", "1 lets secrets go to another machine over plain HTTP" },
    { "TARE_CA_FILE", "certificates to trust for HTTPS, beside the system's" },
    { "TARE_DATABASE", "a server's database, unless --database names it" },
    { "TARE_SECRET_KEY", "a server's key for stored secrets, in place of secret.key" },
    { "TARE_LLVM_MCA", "the llvm-mca to run, if not the newest" },
    { "XDG_CACHE_HOME", "its tare/ holds builds and results (default: ~/.cache)" },
    { "XDG_DATA_HOME", "its tare/ holds a server's data (default: ~/.local/share)" },
    { "NO_COLOR", "turns off colour in reports" },
};

static const char *const statuses[] = {
    [EXIT_PASSED] = "done; for a report, unchanged or improved",
    [EXIT_REGRESSED] = "regressed",
    [EXIT_REFUSED] = "bad usage, or refused input",
    [EXIT_INCONCLUSIVE] = "inconclusive, or could not run",
};

static void print_all(FILE *stream, const Command *commands)
{
    fputs("Usage:\n  tare COMMAND [OPTION…]\n  tare --version\n\n"
          "tare builds a patch and its base in a sandbox, counts the instructions that their\n"
          "benchmarks execute, and reports what changed and on which line.\n"
          "In a repository, begin with 'tare init', and then run 'tare compare'.\n"
          "'tare COMMAND --help' lists a command's options.\n",
          stream);

    for (const Command *command = commands; command->purpose; command++)
        if (command->name)
            fprintf(stream, ROW, command->name, command->purpose);
        else
            fprintf(stream, "\nCommands %s:\n", command->purpose);

    fputs("\nEnvironment:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        fprintf(stream, ROW, variables[i][0], variables[i][1]);

    fputs("\nExit status:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        fprintf(stream, "  %zu  %s\n", i, statuses[i]);
}

/* The rows of the commands that begin with this word and have a second. */
static GString *list_family(const Command *commands, const char *word)
{
    g_autofree char *prefix = g_strconcat(word, " ", NULL);
    GString *rows = g_string_new(NULL);

    for (const Command *command = commands; command->purpose; command++)
        if (command->name && g_str_has_prefix(command->name, prefix))
            g_string_append_printf(rows, ROW, command->name, command->purpose);
    return rows;
}

static bool asks_for_help(const char *argument)
{
    return argument && g_strv_contains((const char *[]){ "--help", "-h", "help", NULL }, argument);
}

static ExitStatus refuse(const char *word)
{
    g_autofree char *shown = text_one_line(word);
    fprintf(stderr,
            *word == '-' ? "tare: a command must come before %s; see tare --help\n"
                         : "tare: unknown command '%s'; see tare --help\n",
            shown);
    return EXIT_REFUSED;
}

ExitStatus usage_answer(const Command *commands, char **arguments, bool wants_help)
{
    const char *word = arguments[0];
    if (!word || asks_for_help(word)) {
        print_all(word || wants_help ? stdout : stderr, commands);
        return word || wants_help ? EXIT_PASSED : EXIT_REFUSED;
    }
    if (g_str_equal(word, "--version") || g_str_equal(word, "version")) {
        puts("tare " VERSION);
        return EXIT_PASSED;
    }

    g_autoptr(GString) family = list_family(commands, word);
    if (family->len == 0)
        return refuse(word);

    if (arguments[1] ? asks_for_help(arguments[1]) : wants_help) {
        printf("Usage:\n  tare %s COMMAND [OPTION…]\n\nCommands:\n%s", word, family->str);
        return EXIT_PASSED;
    }
    fprintf(stderr, "tare: choose one of these commands:\n%s", family->str);
    return EXIT_REFUSED;
}
