/* connect.c - tare project connect, and tare project disconnect. */
#include "cli/cli.h"

#include "cli/link.h"
#include "core/text.h"
#include "server/support/secrets.h"
#include "worker/client/api.h"

#include <stdio.h>
#include <string.h>

#define MAX_SECRET_FILE (1 << 16)
#define CHECK_SECONDS 120

typedef struct {
    char *kind, *url, *repository, *username, *app_id, *label, *run_for;
    char *token_file, *secret_file, *key_file;
    GStrv writers;
    gboolean is_quiet, has_no_webhook;
    int poll_seconds;
} Options;

static void options_clear(Options *options)
{
    char *texts[] = { options->kind,     options->url,        options->repository,
                      options->username, options->app_id,     options->label,
                      options->run_for,  options->token_file, options->secret_file,
                      options->key_file };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->writers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "kind", 0, 0, G_OPTION_ARG_STRING, &options->kind,
          "github, gitlab, gitea, forgejo, gerrit, phabricator or phorge", "KIND" },
        { "url", 0, 0, G_OPTION_ARG_STRING, &options->url,
          "That server's address (default: from the project's repository)", "URL" },
        { "repository", 0, 0, G_OPTION_ARG_STRING, &options->repository,
          "The repository's name there (default: from the project's repository)", "OWNER/NAME" },
        { "token-file", 0, 0, G_OPTION_ARG_FILENAME, &options->token_file,
          "Holds the token to post with; - is stdin (default: the stored one)", "FILE" },
        { "username", 0, 0, G_OPTION_ARG_STRING, &options->username,
          "For Gerrit: whose token it is", "NAME" },
        { "app-id", 0, 0, G_OPTION_ARG_STRING, &options->app_id,
          "Post as this GitHub App, in place of a token", "ID" },
        { "app-key-file", 0, 0, G_OPTION_ARG_FILENAME, &options->key_file,
          "Holds the App's private key", "FILE" },
        { "secret-file", 0, 0, G_OPTION_ARG_FILENAME, &options->secret_file,
          "Holds the webhook's secret (default: the stored one, else a new one)", "FILE" },
        { "no-webhook", 0, 0, G_OPTION_ARG_NONE, &options->has_no_webhook,
          "Create no webhook; polling serves alone", NULL },
        { "poll", 0, 0, G_OPTION_ARG_INT, &options->poll_seconds,
          "How often to ask for changes (default: 60)", "SECONDS" },
        { "run-for", 0, 0, G_OPTION_ARG_STRING, &options->run_for,
          "Whose revisions need no approval: writers, everyone or nobody (default: writers)",
          "WHO" },
        { "writer", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->writers,
          "Count this user as having write access; repeatable", "NAME" },
        { "label", 0, 0, G_OPTION_ARG_STRING, &options->label,
          "The status's name (default: tare), or Gerrit's label (default: Verified)", "NAME" },
        { "quiet", 0, 0, G_OPTION_ARG_NONE, &options->is_quiet, "Comment only when something moved",
          NULL },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "NAME --kind KIND --token-file FILE",
        "Connects a project to its review system, checks the token's rights and creates "
        "the webhook.\n"
        "It asks the server at TARE_SERVER, with the admin token in TARE_TOKEN.",
        entries);
    return cli_parse(context, argc, argv, 1, error);
}

static const char *find_kind(const char *given, const char *url)
{
    static const char *const names[][2] = {
        { "forgejo", "gitea" },
        { "phorge", "phabricator" },
        { "https://github.com", "github" },
        { "https://gitlab.com", "gitlab" },
        { "https://codeberg.org", "gitea" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(given ? given : url, names[i][0]) == 0)
            return names[i][1];
    return given;
}

/* From https://HOST/OWNER/NAME.git or git@HOST:OWNER/NAME.git. */
static void complete(Options *options, const char *clone_url)
{
    g_autoptr(GRegex) pattern = g_regex_new("^(?:(https?://[^/]+)/|ssh://(?:[^@/]+@)?([^/"
                                            ":]+)[:\\d]*/|[^@/]+@([^/:]+):)(.+?)(?:\\.git)?/*$",
                                            0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, clone_url, 0);
    if (g_strv_length(parts) < 5)
        return;

    if (!options->url)
        options->url =
            *parts[1] ? g_strdup(parts[1]) : g_strconcat("https://", parts[2], parts[3], NULL);

    /* The server may be below a path of its own. */
    g_autofree char *whole = g_strconcat(parts[1], "/", parts[4], NULL);
    const char *name =
        g_str_has_prefix(whole, options->url) ? whole + strlen(options->url) : parts[4];
    name += strspn(name, "/");

    const char *kind = find_kind(options->kind, options->url);
    if (g_strcmp0(kind, "gerrit") == 0 && g_str_has_prefix(name, "a/"))
        name += strlen("a/");
    if (!options->repository)
        options->repository =
            g_strcmp0(kind, "phabricator") == 0 ? g_path_get_basename(name) : g_strdup(name);
}

static bool add_secret(json_t *settings, const char *name, const char *path, GError **error)
{
    g_autofree char *text = path ? cli_read_text(path, MAX_SECRET_FILE, error) : NULL;
    if (text)
        json_object_set_new(settings, name, json_string(g_strstrip(text)));
    return text || !path;
}

static json_t *describe(const Options *options, GError **error)
{
    const char *kind = find_kind(options->kind, options->url);
    if (!kind || !options->url || !options->repository)
        return fail_null(error, ERROR_INVALID, "--%s is missing",
                         !kind           ? "kind"
                         : !options->url ? "url"
                                         : "repository");

    json_t *writers = json_list_of(options->writers);

    g_autoptr(json_t) settings = json_pack(
        "{s:s, s:s, s:s, s:s*, s:s*, s:s*, s:s*, s:o, s:b, s:b, s:o*}", "kind", kind, "url",
        options->url, "repository", options->repository, "username", options->username, "app_id",
        options->app_id, "label", options->label, "run_for", options->run_for, "writers", writers,
        "quiet", options->is_quiet, "create_webhook", !options->has_no_webhook, "poll_seconds",
        options->poll_seconds ? json_integer(options->poll_seconds) : NULL);

    return add_secret(settings, "token", options->token_file, error) &&
                   add_secret(settings, "secret", options->secret_file, error) &&
                   add_secret(settings, "private_key", options->key_file, error)
               ? g_steal_pointer(&settings)
               : NULL;
}

/* Returns it, if it made one. The server keeps a stored one only for the same address. */
static char *ensure_secret(Api *api, const char *path, json_t *settings)
{
    g_autoptr(json_t) old = api_call(api, &(Call){ "GET", .path = path }, NULL);
    const char *url = json_get_text(old, "url");
    bool is_stored =
        json_get_flag(old, "has_secret") && g_str_has_prefix(json_get_text(settings, "url"), url);
    if (is_stored || json_get_text(settings, "secret") ||
        !json_get_flag(settings, "create_webhook"))
        return NULL;

    char *secret = secret_random(20);
    json_object_set_new(settings, "secret", json_string(secret));
    return secret;
}

static void print_outcome(const json_t *system, bool wants_webhook, const char *new_secret)
{
    g_autofree char *account = text_one_line(json_get_text(system, "account"));
    printf("Connected to %s on %s as %s.\n", json_get_text(system, "repository"),
           json_get_text(system, "url"), account);

    size_t index;
    json_t *warning;
    json_array_foreach(json_object_get(system, "warnings"), index, warning)
        fprintf(stderr, "tare: warning: %s\n", json_string_value(warning));

    const char *url = json_get_text(system, "webhook_url");
    if (g_strcmp0(json_get_text(system, "webhook"), "created") == 0) {
        printf("Created the webhook to %s\n", url);
        return;
    }

    printf("tare asks for changes every %lld s.\n", json_get_integer(system, "poll_seconds"));
    if (wants_webhook)
        printf("To hear of them at once, add a webhook by hand:\n  URL     %s\n  secret  %s\n", url,
               new_secret ? new_secret : "the one that was given");
}

static bool connect_project(Api *api, const char *path, json_t *settings, GError **error)
{
    g_autofree char *secret = ensure_secret(api, path, settings);
    g_autoptr(json_t) stored = api_call(api, &(Call){ "PUT", path, .json = settings }, error);
    g_autoptr(json_t) system =
        stored ? api_call(api, &(Call){ "GET", path, .wait = CHECK_SECONDS }, error) : NULL;
    if (!system)
        return false;

    const char *problem = json_get_text(system, "problem");
    if (g_strcmp0(json_get_text(system, "state"), "connected") == 0) {
        print_outcome(system, json_get_flag(settings, "create_webhook"), secret);
        return true;
    }

    /* Nobody has seen this secret, so the next try must make another. */
    json_object_set_new(settings, "secret", json_null());
    if (secret)
        json_decref(api_call(api, &(Call){ "PUT", path, .json = settings }, NULL));
    return fail(error, problem ? ERROR_INVALID : ERROR_UNAVAILABLE,
                "the settings are stored, but %s%s", problem ? "do not work: " : "not checked yet",
                problem ? problem : "");
}

static bool open_project(Link *link, const char *name, GError **error)
{
    link->project = g_strdup(name);
    return link_open(link, true, error);
}

int project_connect_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    g_auto(Link) link = { 0 };
    if (!parse(&options, argc, argv, error) || !open_project(&link, argv[1], error))
        return EXIT_REFUSED;

    g_autoptr(GString) home = link_path(&link, ""), path = link_path(&link, "/review-system");
    g_autoptr(json_t) project = api_call(link.api, &(Call){ "GET", .path = home->str }, error);
    if (!project)
        return EXIT_INCONCLUSIVE;

    complete(&options, json_get_text(project, "repository"));
    g_autoptr(json_t) settings = describe(&options, error);
    return settings && connect_project(link.api, path->str, settings, error) ? EXIT_PASSED
                                                                             : EXIT_REFUSED;
}

int project_disconnect_command(int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = { { 0 } };
    g_autoptr(GOptionContext) context = cli_options(
        "NAME", "Cancels a project's pending statuses, and forgets its review system.", entries);
    g_auto(Link) link = { 0 };
    if (!cli_parse(context, argc, argv, 1, error) || !open_project(&link, argv[1], error))
        return EXIT_REFUSED;

    g_autoptr(GString) path = link_path(&link, "/review-system");
    g_autoptr(json_t) done = api_call(link.api, &(Call){ "DELETE", .path = path->str }, error);
    if (!done)
        return EXIT_INCONCLUSIVE;

    printf("Disconnected %s. Its webhook can be deleted.\n", argv[1]);
    return EXIT_PASSED;
}
