/* backfill.c - tare backfill: have some of a branch's past commits measured. */
#include "cli/cli.h"

#include "cli/checkout.h"
#include "cli/link.h"

#include <stdio.h>

/* In seconds, for a worker to fetch a project that was only just added. */
#define FETCH_PATIENCE 120

int backfill_command(int argc, char **argv, GError **error)
{
    g_auto(Link) link = { 0 };
    g_autofree char *branch = NULL, *since = NULL, *hash = NULL;
    int count = 20, last = G_MAXINT;

    const GOptionEntry entries[] = {
        PROJECT_OPTION(link),
        { "branch", 0, 0, G_OPTION_ARG_STRING, &branch,
          "A followed branch (default: the default one)", "NAME" },
        { "count", 0, 0, G_OPTION_ARG_INT, &count, "How many commits to measure (default: 20)",
          "N" },
        { "since", 0, 0, G_OPTION_ARG_STRING, &since, "Only from this commit on", "REV" },
        { "last", 0, 0, G_OPTION_ARG_INT, &last, "Only among the last N commits", "N" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "",
        "Has the server at TARE_SERVER measure commits spread evenly over a branch's first\n"
        "parents, when no review waits. Where two of them differ, it bisects. Needs an admin "
        "token.",
        entries);

    if (!cli_parse(context, argc, argv, 0, error) || !link_open(&link, true, error) ||
        (since && !(hash = checkout_resolve(since, "--since", error))))
        return EXIT_REFUSED;

    g_autoptr(GString) path = link_path(&link, "/backfill");
    g_autoptr(json_t) wish = json_pack("{s:s?, s:s?, s:i, s:i}", "branch", branch, "since", hash,
                                       "count", count, "last", last);
    g_autoptr(json_t) reply = api_call(
        link.api, &(Call){ "POST", path->str, .json = wish, .patience = FETCH_PATIENCE }, error);
    if (!reply)
        return EXIT_INCONCLUSIVE;

    printf("Queued %lld of %lld commits. 'tare history' shows the changes as they are found.\n",
           json_get_integer(reply, "queued"), json_get_integer(reply, "commits"));
    return EXIT_PASSED;
}
