/* submit.c - tare submit: send a revision to a server, and perhaps wait for its report. */
#include "cli/ci_gaps.h"
#include "cli/find_project.h"
#include "cli/outcome.h"
#include "core/moment.h"
#include "core/patch/patch.h"

#include <stdio.h>

/* In seconds. A person should soon hear of a wrong address; a job, or a revision that was accepted,
 * is worth a slow restart. */
#define SHORT_PATIENCE 15
#define LONG_PATIENCE 120

typedef struct {
    char *project, *review, *base, *head, *patch, *format_name, *junit;
    GStrv groups;
    gboolean wait;
    int retry; /* Negative if it was not given. */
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
    g_free(options->junit);
    g_strfreev(options->groups);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool parse(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        { "project", 0, 0, G_OPTION_ARG_STRING, &options->project,
          "The project (default: the token's, else that of the CI job's repository)", "NAME" },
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
        { "group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->groups,
          "Run this group of benchmarks too; repeatable", "NAME" },
        { "wait", 0, 0, G_OPTION_ARG_NONE, &options->wait, "Wait, and print the report", NULL },
        { "format", 0, 0, G_OPTION_ARG_STRING, &options->format_name,
          REPORT_FORMATS " (default: text)", "FORMAT" },
        { "junit", 0, 0, G_OPTION_ARG_FILENAME, &options->junit,
          "With --wait, also write the report there as JUnit XML", "FILE" },
        { "retry", 0, 0, G_OPTION_ARG_INT, &options->retry,
          "How long the server may be out of reach (default: 15, and 120 in CI or once it has the "
          "revision)",
          "SECONDS" },
        { 0 },
    };
    g_autoptr(GOptionContext) context = cli_options(
        "--project NAME (--head REV | --patch FILE)",
        "Sends a revision to the server at TARE_SERVER, with the token in TARE_TOKEN, and\n"
        "prints its id and address. With --wait it prints the report, and exits with\n"
        "0 unchanged or improved, 1 regressed, 2 refused, 3 inconclusive or could not run.\n\n"
        "In GitHub Actions, GitLab CI, Gitea Actions and Jenkins, it finds the project,\n"
        "review, base and head by itself.",
        entries);

    if (!cli_parse(context, argc, argv, 0, error))
        return false;
    if (options->project && !*options->project)
        return fail(error, ERROR_INVALID, "--project is missing its name");
    if (options->junit && !options->wait)
        return fail(error, ERROR_INVALID, "--junit needs --wait");
    return cli_report_format(options->format_name, &options->format, error);
}

static void fill(char **option, const char *value)
{
    if (!*option)
        *option = g_strdup(value);
}

static bool check_change(const Options *options, const CiJob *job, GError **error)
{
    bool is_named = options->head || options->patch;
    if (job->system && !is_named && !job->head)
        return fail(error, ERROR_INVALID,
                    "this %s job is for no pull request or branch; give --head or --patch",
                    job->system);
    return (is_named ? !options->head != !options->patch : job->head != NULL) ||
           fail(error, ERROR_INVALID, "give either --head or --patch");
}

/* A push's base and name go only with its own head, and a patch knows its base best. */
static void complete(Options *options, const CiJob *job)
{
    if (job->is_review || (!options->head && !options->patch)) {
        fill(&options->review, job->review);
        fill(&options->base, options->patch ? NULL : job->base);
        fill(&options->head, options->patch ? NULL : job->head);
    }
}

static void add_facts_of_job(GString *path, const Options *options, const CiJob *job)
{
    if (!options->head || g_strcmp0(options->head, job->head) != 0)
        return;

    g_autofree char *pushed_at = job->pushed_at ? moment_format(job->pushed_at) : NULL;
    api_add_parameter(path, "pushed_at", pushed_at);
    if (g_strcmp0(options->base, job->base) == 0)
        api_add_parameter(path, "former_base", job->former_base);
}

static json_t *send_revision(Api *api, Options *options, CiJob *job, GError **error)
{
    g_autoptr(GBytes) patch = NULL;
    if (options->patch && !(patch = cli_read_input(options->patch, PATCH_MAX_SIZE, error)))
        return NULL;
    if (!options->project && !(options->project = find_project(api, job->repository, error)))
        return NULL;
    if (!ci_fill_gaps(api, job, options->project, error))
        return NULL;
    complete(options, job);

    g_autoptr(GString) path = project_path(options->project, "/revisions");
    api_add_parameter(path, "review", options->review);
    api_add_parameter(path, "base", options->base);
    api_add_parameter(path, "head", options->head);

    g_autofree char *groups = options->groups ? g_strjoinv(",", options->groups) : NULL;
    api_add_parameter(path, "groups", groups);
    add_facts_of_job(path, options, job);

    json_t *revision = outcome_call(api, &(Call){ "POST", path->str, .patch = patch }, error);
    if (revision && options->review && options->head &&
        g_strcmp0(json_get_text(revision, "review"), options->review) != 0)
        cli_show(stderr, "tare: the review has moved on from %.12s, so that is weighed apart\n",
                 options->head);
    return revision;
}

static void print_revision(const Api *api, const json_t *revision, ReportFormat format)
{
    g_autofree char *path = revision_path(revision, "");
    g_autofree char *url = api_url(api, path);
    g_autofree char *text = format == FORMAT_JSON
                                ? json_print_indented(revision)
                                : g_strdup_printf("%lld %s", json_get_integer(revision, "id"), url);
    if (format == FORMAT_JSON)
        cli_show_json(text);
    else
        puts(text);

    g_autofree char *link = revision_link(api, revision);
    ci_summarise(link);
}

static ExitStatus see_through(Api *api, json_t *revision, const Options *options, GError **error)
{
    g_autofree char *page = revision_path(revision, "");
    fprintf(stderr, "tare: waiting for %s%s\n", api_server(api), page);

    api_set_patience(api, options->retry < 0 ? LONG_PATIENCE : options->retry);

    /* Another job may not have asked for these groups. */
    g_autoptr(json_t) ended = outcome_await(api, revision, !options->groups, error);
    if (ended)
        return outcome_tell(api, ended, options->format, options->junit, error);

    outcome_tell_failure(api, revision, options->junit, *error);
    return EXIT_INCONCLUSIVE;
}

static Api *connect_for(const CiJob *job, const Options *options, GError **error)
{
    Endpoint endpoint;
    Api *api = endpoint_from_environment(&endpoint, error) ? api_new(&endpoint, NULL, error) : NULL;

    int usual_patience = job->system ? LONG_PATIENCE : SHORT_PATIENCE;
    if (api)
        api_set_patience(api, options->retry < 0 ? usual_patience : options->retry);
    return api;
}

int submit_command(int argc, char **argv, GError **error)
{
    g_auto(Options) options = { .retry = -1 };
    if (!parse(&options, argc, argv, error))
        return EXIT_REFUSED;

    g_auto(CiJob) job = ci_detect();
    g_autoptr(Api) api =
        check_change(&options, &job, error) ? connect_for(&job, &options, error) : NULL;
    g_autoptr(json_t) revision = api ? send_revision(api, &options, &job, error) : NULL;
    if (!revision) {
        outcome_tell_failure(api, NULL, options.junit, *error);
        return EXIT_INCONCLUSIVE;
    }
    if (options.wait)
        return see_through(api, revision, &options, error);

    print_revision(api, revision, options.format);
    return EXIT_PASSED;
}
