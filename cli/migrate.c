/* migrate.c - tare migrate: move an installation from SQLite to PostgreSQL. */
#include "cli/cli.h"

#include "server/data.h"
#include "server/store/copy.h"

#include <stdio.h>

static void print_counts(json_t *counts, const char *folder)
{
    json_int_t rows = 0;
    const char *table;
    json_t *count;
    json_object_foreach(counts, table, count)
        rows += json_integer_value(count);

    printf("Copied and verified %lld rows in %zu tables.\n"
           "Start each server with that database and the same secret key: TARE_SECRET_KEY if\n"
           "you set it, else a copy of %s/secret.key.\n",
           rows, json_object_size(counts), folder);
}

int migrate_command(int argc, char **argv, GError **error)
{
    g_auto(DataOptions) data = { 0 };
    g_autofree char *from = NULL;

    const GOptionEntry entries[] = {
        { "from", 0, 0, G_OPTION_ARG_FILENAME, &from,
          "The SQLite file (default: tare.db in the server's folder)", "FILE" },
        { "to", 0, 0, G_OPTION_ARG_FILENAME, &data.database,
          "The empty PostgreSQL database (default: $" DATABASE_VARIABLE ")", "URL" },
        { "data", 0, 0, G_OPTION_ARG_FILENAME, &data.folder,
          "The server's folder (default: $XDG_DATA_HOME/tare)", "DIR" },
        { "database", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &data.database, "", "" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "--to URL",
        "Copies all that a stopped server has in SQLite to PostgreSQL, and checks the copy.\n"
        "The SQLite file stays.",
        entries);
    if (!cli_parse(context, argc, argv, 0, error))
        return EXIT_REFUSED;

    const char *to = data.database ? data.database : g_getenv(DATABASE_VARIABLE);
    if (!to) {
        error_set(error, ERROR_INVALID, "--to must name the PostgreSQL database");
        return EXIT_REFUSED;
    }

    g_autofree char *folder = data_find_folder(&data);
    g_autofree char *standard = g_build_filename(folder, DATABASE_FILE, NULL);
    g_autoptr(json_t) counts = database_copy(from ? from : standard, to, error);
    if (!counts)
        return EXIT_INCONCLUSIVE;

    print_counts(counts, folder);
    return EXIT_PASSED;
}
