/* project.c - tare project add. */
#include "cli/cli.h"

#include "core/recipe/recipe.h"
#include "worker/client/api.h"

#include <stdio.h>
#include <string.h>

#define MAX_PASSWORD_FILE (1 << 20)

typedef struct {
    char *repository, *recipe, *username, *password_file;
    GStrv trusted_branches, followed_branches;
    gboolean follows_none;
    gboolean is_public;
} Options;

static void options_clear(Options *options)
{
    g_free(options->repository);
    g_free(options->recipe);
    g_free(options->username);
    g_free(options->password_file);
    g_strfreev(options->trusted_branches);
    g_strfreev(options->followed_branches);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "repository", 0, 0, G_OPTION_ARG_STRING, &options->repository,
          "Where workers fetch from: a git URL, or a path that they can read", "URL" },
        { "public", 0, 0, G_OPTION_ARG_NONE, &options->is_public,
          "Let anyone read its reports, without a token", NULL },
        { "trusted-branch", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->trusted_branches,
          "Trust this branch beside the default one; repeatable", "NAME" },
        { "followed-branch", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->followed_branches,
          "Measure this branch's history; repeatable (default: the trusted ones)", "NAME" },
        { "no-follow", 0, 0, G_OPTION_ARG_NONE, &options->follows_none,
          "Measure no branch's history", NULL },
        { "recipe", 0, 0, G_OPTION_ARG_FILENAME, &options->recipe,
          "The " RECIPE_FILE " for commits that have none", "FILE" },
        { "username", 0, 0, G_OPTION_ARG_STRING, &options->username,
          "For a repository that needs a password", "NAME" },
        { "password-file", 0, 0, G_OPTION_ARG_FILENAME, &options->password_file,
          "Holds that password or access token; - is stdin", "FILE" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "NAME --repository URL",
        "Adds a project to the server at TARE_SERVER, with the admin token in TARE_TOKEN.",
        entries);

    if (!cli_parse(context, argc, argv, 1, error))
        return false;
    if (!options->repository || !*options->repository)
        return fail(error, ERROR_INVALID, "--repository is missing");
    if (options->follows_none && options->followed_branches)
        return fail(error, ERROR_INVALID, "give either --followed-branch or --no-follow");
    if (!options->username != !options->password_file)
        return fail(error, ERROR_INVALID, "--username and --password-file go together");
    return true;
}

/* As for git, it is a path unless a colon comes before any slash. The server refuses a dash. */
static char *absolute_repository(const char *given)
{
    bool is_path = given[strcspn(given, ":/")] != ':' && given[0] != '-';
    return is_path ? g_canonicalize_filename(given, NULL) : g_strdup(given);
}

static json_t *describe(const char *name, const Options *options, GError **error)
{
    g_autofree char *recipe = NULL, *password = NULL;
    if ((options->recipe && !(recipe = cli_read_text(options->recipe, RECIPE_MAX_SIZE, error))) ||
        (options->password_file &&
         !(password = cli_read_text(options->password_file, MAX_PASSWORD_FILE, error))))
        return NULL;

    json_t *branches = json_list_of(options->trusted_branches);
    json_t *followed = options->follows_none || options->followed_branches
                           ? json_list_of(options->followed_branches)
                           : NULL;
    json_t *credentials = password ? json_pack("{s:s, s:s}", "username", options->username,
                                               "password", g_strchomp(password))
                                   : NULL;

    g_autofree char *repository = absolute_repository(options->repository);
    return json_pack("{s:o, s:o, s:b, s:o, s:s?, s:o?, s:o?}", "name", json_text(name),
                     "repository", json_text(repository), "public", options->is_public,
                     "trusted_branches", branches, "recipe", recipe, "credentials", credentials,
                     "followed_branches", followed);
}

int project_add_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    Endpoint endpoint;
    if (!parse(&options, argc, argv, error) || !endpoint_from_environment(&endpoint, error))
        return EXIT_REFUSED;

    g_autoptr(Api) api = api_new(&endpoint, NULL, error);
    g_autoptr(json_t) settings = api ? describe(argv[1], &options, error) : NULL;
    if (!settings)
        return EXIT_REFUSED;

    g_autoptr(json_t) project =
        api_call(api, &(Call){ "POST", "/projects", .json = settings }, error);
    if (!project)
        return EXIT_INCONCLUSIVE;

    printf("Added the %s project %s.\n", options.is_public ? "public" : "private", argv[1]);
    return EXIT_PASSED;
}
