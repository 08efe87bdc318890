/* submit.c - tare submit: send a revision to a server, and perhaps wait for its report. */
#include "cli/cli.h"

#include "core/patch.h"
#include "core/protocol.h"
#include "worker/client/api.h"

#include <stdio.h>

#define POLL_SECONDS 25
#define POLL_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

/* In seconds. A wrong address should fail soon; a revision that was accepted is worth a restart. */
#define SUBMIT_PATIENCE 1
#define WAIT_PATIENCE 120

typedef struct {
    char *project, *review, *base, *head, *patch, *format_name;
    gboolean wait;
    ReportFormat format;
} Options;

static void options_clear(Options *options)
{
    g_free(options->project);
    g_free(options->review);
    g_free(options->base);
    g_free(options->head);
    g_free(options->patch);
    g_free(options->format_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "project", 0, 0, G_OPTION_ARG_STRING, &options->project, "The project", "NAME" },
        { "review", 0, 0, G_OPTION_ARG_STRING, &options->review,
          "The review that this revises (default: the patch's trailer, else a new one)", "KEY" },
        { "base", 0, 0, G_OPTION_ARG_STRING, &options->base,
          "What the patch applies to, or the head's target (default: the patch's base-commit line, "
          "else the default branch)",
          "REV" },
        { "head", 0, 0, G_OPTION_ARG_STRING, &options->head,
          "A commit or ref in the project's repository", "REV" },
        { "patch", 0, 0, G_OPTION_ARG_FILENAME, &options->patch, "A patch as saved; - is stdin",
          "FILE" },
        { "wait", 0, 0, G_OPTION_ARG_NONE, &options->wait, "Wait, and print the report", NULL },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name,
          REPORT_FORMATS " (default: text)", "FORMAT" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "--project NAME (--head REV | --patch FILE)",
        "Sends a revision to the server at TARE_SERVER, with the token in TARE_TOKEN, and\n"
        "prints its id and address. With --wait it prints the report, and exits with\n"
        "0 unchanged or improved, 1 regressed, 2 refused, 3 inconclusive or could not run.",
        entries);

    if (!cli_parse(context, argc, argv, 0, error))
        return false;
    if (!options->project || !*options->project)
        return fail(error, ERROR_INVALID, "--project is missing");
    if (!options->head == !options->patch)
        return fail(error, ERROR_INVALID, "give either --head or --patch");
    return cli_report_format(options->format_name, &options->format, error);
}

/* A script must not take another kind of server's 200 for an accepted revision. */
static json_t *call_for_revision(Api *api, const Call *call, GError **error)
{
    g_autoptr(json_t) revision = api_call(api, call, error);
    if (revision && !json_get_text(revision, "state"))
        return fail_null(error, ERROR_UNAVAILABLE, "TARE_SERVER is not a tare server");
    return g_steal_pointer(&revision);
}

static json_t *send_revision(Api *api, const Options *options, GError **error)
{
    g_autoptr(GBytes) patch = NULL;
    if (options->patch && !(patch = cli_read_input(options->patch, PATCH_MAX_SIZE, error)))
        return NULL;

    g_autoptr(GString) path = g_string_new("/projects/");
    g_string_append_uri_escaped(path, options->project, NULL, FALSE);
    g_string_append(path, "/revisions");
    api_add_parameter(path, "review", options->review);
    api_add_parameter(path, "base", options->base);
    api_add_parameter(path, "head", options->head);

    return call_for_revision(
        api, &(Call){ "POST", path->str, .patch = patch, .patience = SUBMIT_PATIENCE }, error);
}

static char *path_of(const json_t *revision, const char *rest)
{
    return g_strdup_printf("/revisions/%lld%s", json_get_integer(revision, "id"), rest);
}

static void print_revision(const Api *api, const json_t *revision, ReportFormat format)
{
    g_autofree char *path = path_of(revision, "");
    g_autofree char *url = api_url(api, path);
    g_autofree char *text = format == FORMAT_JSON
                                ? json_print_indented(revision)
                                : g_strdup_printf("%lld %s", json_get_integer(revision, "id"), url);
    puts(text);
}

static json_t *await_step(Api *api, const json_t *revision, GError **error)
{
    g_autofree char *query = g_strdup_printf("?after=%lld", json_get_integer(revision, "step"));
    g_autofree char *path = path_of(revision, query);

    return call_for_revision(
        api, &(Call){ "GET", path, .wait = POLL_SECONDS, .patience = WAIT_PATIENCE }, error);
}

/* Shows each step, and returns the revision as it ended. */
static json_t *await_end(Api *api, json_t *accepted, GError **error)
{
    json_t *revision = json_incref(accepted);
    g_autofree char *shown = NULL;

    while (revision && !state_is_final(json_get_text(revision, "state"))) {
        g_autoptr(json_t) last = revision;
        const char *progress = json_get_text(last, "progress");

        if (g_strcmp0(progress, shown) != 0) {
            cli_progress(progress);
            g_free(shown);
            shown = g_strdup(progress);
        } else {
            g_usleep(POLL_PAUSE); /* A server that is stopping holds no reply. */
        }
        revision = await_step(api, last, error);
    }

    cli_progress(NULL);
    return revision;
}

static json_t *await_report(Api *api, json_t *accepted, GError **error)
{
    json_int_t id = json_get_integer(accepted, "id");

    g_autoptr(json_t) revision = await_end(api, accepted, error);
    if (!revision) {
        g_prefix_error(error, "revision %lld was accepted, but waiting for it failed: ", id);
        return NULL;
    }

    const char *state = json_get_text(revision, "state"), *cause = json_get_text(revision, "error");
    if (g_strcmp0(state, "refused") == 0)
        return fail_null(error, ERROR_INVALID, "%s", cause);
    if (g_strcmp0(state, "canceled") == 0)
        return fail_null(error, ERROR_CANCELED, "revision %lld was canceled: %s", id, cause);

    g_autofree char *path = path_of(revision, "/report");
    return api_call(api, &(Call){ "GET", path, .patience = WAIT_PATIENCE }, error);
}

int submit_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { 0 };
    Endpoint endpoint;
    if (!parse(&options, argc, argv, error) || !endpoint_from_environment(&endpoint, error))
        return EXIT_REFUSED;

    g_autoptr(Api) api = api_new(&endpoint, NULL, error);
    g_autoptr(json_t) revision = api ? send_revision(api, &options, error) : NULL;
    if (!revision)
        return EXIT_INCONCLUSIVE;

    if (!options.wait) {
        print_revision(api, revision, options.format);
        return EXIT_PASSED;
    }

    g_autoptr(json_t) report = await_report(api, revision, error);
    return report ? cli_print_report(report, options.format) : EXIT_INCONCLUSIVE;
}
