/* schema.c - `tare schema`: the JSON Schema of tare.yml, for editors. */
#include "cli/cli.h"

#include "core/embed.h"

#include <stdio.h>

EMBED(recipe_schema, "docs/tare.schema.json");

int schema_command(int argc, char **argv, GError **error)
{
    const GOptionEntry none[] = { G_OPTION_ENTRY_NULL };
    g_autoptr(GOptionContext) context =
        cli_options(NULL, "Prints the JSON Schema of tare.yml.", none);
    if (!cli_parse(context, argc, argv, 0, error))
        return EXIT_REFUSED;

    fputs(recipe_schema, stdout);
    return EXIT_PASSED;
}
