/* clients.c - targets for what the command line reads: a CI job's variables, an export, and the
 * addresses of repositories. Nothing here runs git, or opens a socket. */
#include "tests/fuzz/targets.h"

#include "cli/ci.h"
#include "cli/cli.h"
#include "cli/find_project.h"
#include "cli/restore.h"
#include "core/moment.h"
#include "worker/source/git.h"

#include <stdlib.h>
#include <string.h>

/* Other targets need the real variables. */
static bool has_made_up_variables;

STAND_IN(g_getenv);
STAND_IN(json_load_file);
STAND_IN(run_git_as_user);

const char *stand_in_g_getenv(const char *name)
{
    return has_made_up_variables ? answer_to(name) : getenv(name);
}

json_t *stand_in_json_load_file(const char *path G_GNUC_UNUSED, size_t flags, json_error_t *error)
{
    return json_loads(answer_to("GITHUB_EVENT_PATH"), flags, error);
}

bool stand_in_run_git_as_user(const char *work_tree G_GNUC_UNUSED, const char *const *arguments,
                              GitRun *run, GError **error G_GNUC_UNUSED)
{
    const char *output = answer_to(kept(g_strjoinv(" ", (GStrv)arguments)));
    *run = (GitRun){ !output, g_strdup(output ? output : ""), g_strdup("") };
    return true;
}

/* The parts are the variables, with the event in place of its path, and what git answers. */
void try_ci(Given given G_GNUC_UNUSED)
{
    has_made_up_variables = true;
    g_auto(CiJob) job = ci_detect();

    expect(job.system || (!job.review && !job.head && !job.repository));
    expect(!job.branch || (job.head && job.review && !job.is_review));
    if (job.may_be_default)
        ci_job_set_default(&job);

    const char *pushed_at = kept(moment_format(job.pushed_at));
    expect_of(pushed_at, moment_parse(pushed_at) / 1000 == job.pushed_at / 1000);
}

static json_t *project;

STAND_IN(api_call);
STAND_IN(api_list);

/* The server has one project, takes any results, and refuses a review system. */
json_t *stand_in_api_call(Api *api G_GNUC_UNUSED, const Call *call, GError **error)
{
    expect_of(call->path, has_match("\\A/[\\w/%.~?&=-]*\\z", call->path));
    if (g_str_equal(call->method, "GET"))
        return json_incref(project);
    if (!g_str_equal(call->method, "PUT"))
        return json_pack("{ss}", "commit", "aaaaaaa");

    const char *name = json_get_text(call->json, "repository");
    expect_of(name, name && strstr(json_get_text(project, "repository"), name));
    return fail_null(error, ERROR_INVALID, "refused");
}

json_t *stand_in_api_list(Api *api G_GNUC_UNUSED, const char *path G_GNUC_UNUSED,
                          const char *name G_GNUC_UNUSED, size_t limit G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    return json_pack("[O]", project);
}

void try_export(Given given)
{
    g_autoptr(GBytes) file = g_bytes_new(given.text, given.size);
    g_autoptr(GError) error = NULL;

    export_is_whole_project(file);
    int status = export_restore(&(Link){ .project = "demo" }, file, &error);
    if (!expect_outcome(status == EXIT_PASSED, error))
        expect_of(error->message, error_is_refusal(error));
}

void try_repository(Given given)
{
    const char *url = kept(g_utf8_make_valid(given.text, -1));
    g_autoptr(json_t) only = project = json_pack("{ss ss}", "name", "demo", "repository", url);
    expect_of(url, g_strcmp0(kept(find_project(NULL, url, NULL)), "demo") == 0);
    kept(find_project(NULL, given.text, NULL));

    g_setenv("TARE_SERVER", "https://tare.invalid", TRUE);
    g_setenv("TARE_TOKEN", "token", TRUE);
    g_autoptr(GError) error = NULL;
    char *arguments[] = { "connect", "demo", "--kind", "gerrit", NULL };
    expect(project_connect_command(4, arguments, &error) == EXIT_REFUSED && error);
}
