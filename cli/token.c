/* token.c - tare token create. It writes to the database itself, so it needs no token. */
#include "cli/cli.h"

#include "server/data.h"
#include "server/store/projects.h"
#include "server/store/tokens.h"

#include <stdio.h>

typedef struct {
    Role role;
    const char *project;
    char *secret;
} Order;

static bool create(Transaction *transaction, void *data, GError **error)
{
    Order *order = data;

    gint64 project_id = order->project ? store_find_project(transaction, order->project).id : 0;
    if (order->project && !project_id)
        return fail(error, ERROR_NOT_FOUND, "unknown project '%s'; 'tare project add' adds one",
                    order->project);

    g_free(order->secret);
    order->secret = store_add_token(transaction, order->role, project_id);
    return true;
}

int token_create_command(int argc, char **argv, GError **error)
{
    g_auto(DataOptions) data = { 0 };
    g_autofree char *role = NULL, *project = NULL;

    const GOptionEntry entries[] = {
        { "role", 0, 0, G_OPTION_ARG_STRING, &role, "admin, submitter, worker or reader", "ROLE" },
        { "project", 0, 0, G_OPTION_ARG_STRING, &project, "Make it good for this project only",
          "NAME" },
        { 0 },
    };
    g_autoptr(GOptionContext) context =
        cli_options("--role ROLE",
                    "Prints a new token, which cannot be shown again. Run it on the server's\n"
                    "machine, with the same --data and --database; the server need not be running.",
                    entries);
    data_options_add(&data, context);

    Order order = { 0 };
    if (!cli_parse(context, argc, argv, 0, error) || !role_parse(role, &order.role, error))
        return EXIT_REFUSED;
    order.project = project;

    g_autoptr(Database) database = data_open_database(&data, error);
    bool is_stored = database && database_transact(database, TO_WRITE, create, &order, error);
    if (is_stored)
        puts(order.secret);

    g_free(order.secret);
    return is_stored ? EXIT_PASSED : EXIT_INCONCLUSIVE;
}
