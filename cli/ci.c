#include "cli/ci.h"

#include "cli/cli.h"
#include "core/moment.h"
#include "core/strings.h"
#include "worker/source/git.h"

#include <stdio.h>
#include <string.h>

/* Who Jenkins says made the merges in its workspace. */
#define JENKINS_MERGER "nobody@nowhere"

/* A variable that does not apply is often set, and empty. */
static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, REGEX_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void set_review(CiJob *job, const char *key, const char *target, const char *head)
{
    job->review = g_strdup(key);
    job->base = g_strdup(target);
    job->head = g_strdup(head);
    job->is_review = true;
}

/* Each push there is a change of its own, which the next must not cancel. */
void ci_job_set_default(CiJob *job)
{
    const char *before = job->before;
    bool has_moved = before && before[strspn(before, "0")] && !g_str_equal(before, job->head);

    g_free(job->review);
    job->review = g_strdup_printf("push/%.12s", job->head);
    job->base = has_moved ? g_strdup(before) : g_strconcat(job->head, "~1", NULL);
}

/* Any other branch is a change to the default one. */
static void set_push(CiJob *job, const char *branch, bool is_default, const char *before,
                     const char *head)
{
    if (!branch || !head)
        return;

    job->head = g_strdup(head);
    job->branch = g_strdup(branch);
    job->before = g_strdup(before);
    job->review = g_strconcat("branch/", branch, NULL);
    if (is_default)
        ci_job_set_default(job);
}

static gint64 read_moment(const char *text)
{
    return text ? moment_parse(text) : 0;
}

/* Under events such as a comment, GITHUB_SHA is the default branch's tip, whose verdict would pass
 * for the pull request's. */
static void read_actions_push(CiJob *job, const json_t *event)
{
    const char *name = either(variable("GITHUB_EVENT_NAME"), "push");
    if (!g_str_equal(name, "push") && !g_str_equal(name, "workflow_dispatch"))
        return;

    g_autofree char *branch = find("^refs/heads/(.+)", variable("GITHUB_REF"));
    const json_t *repository = json_object_get(event, "repository");
    const char *usual = json_get_text(repository, "default_branch");
    job->pushed_at = moment_of_seconds(json_get_integer(repository, "pushed_at"));
    set_push(job, branch, g_strcmp0(branch, usual) == 0, json_get_text(event, "before"),
             variable("GITHUB_SHA"));
}

static void read_actions(CiJob *job)
{
    const char *path = variable("GITHUB_EVENT_PATH"), *name = variable("GITHUB_REPOSITORY");
    if (name)
        job->repository = g_strconcat(either(variable("GITHUB_SERVER_URL"), "https://github.com"),
                                      "/", name, NULL);

    job->may_be_rerun = !g_str_equal(either(variable("GITHUB_RUN_ATTEMPT"), "1"), "1");

    g_autoptr(json_t) event = path ? json_load_file(path, JSON_ALLOW_NUL, NULL) : NULL;
    const json_t *pull = json_object_get(event, "pull_request");
    const json_t *group = json_object_get(event, "merge_group");
    job->pushed_at = read_moment(json_get_text(pull, "updated_at"));
    job->merge_base = g_strdup(json_get_text(pull, "merge_base"));
    job->former_base =
        g_strdup(either(job->merge_base, json_get_text(json_object_get(pull, "base"), "sha")));

    json_int_t told = MAX(json_get_integer(pull, "number"), json_get_integer(event, "number"));
    g_autofree char *number =
        told ? g_strdup_printf("%lld", told) : find("^refs/pull/(\\d+)/", variable("GITHUB_REF"));
    g_autofree char *ref = g_strconcat("refs/pull/", number, "/head", NULL);

    /* The payload's base commit may be from long before what the branch has merged since. */
    if (number)
        set_review(job, number,
                   either(json_get_text(json_object_get(pull, "base"), "ref"),
                          variable("GITHUB_BASE_REF")),
                   either(json_get_text(json_object_get(pull, "head"), "sha"), ref));
    else if (group)
        set_review(job, json_get_text(group, "head_ref"), json_get_text(group, "base_sha"),
                   json_get_text(group, "head_sha"));
    else
        read_actions_push(job, event);
}

static void read_gitlab(CiJob *job)
{
    const char *number = variable("CI_MERGE_REQUEST_IID"), *commit = variable("CI_COMMIT_SHA");
    const char *branch = variable("CI_COMMIT_BRANCH");
    job->repository =
        g_strdup(either(variable("CI_MERGE_REQUEST_PROJECT_URL"), variable("CI_PROJECT_URL")));

    job->pushed_at = read_moment(variable("CI_PIPELINE_CREATED_AT"));
    job->merge_base = g_strdup(variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
    job->former_base = g_strdup(job->merge_base);

    /* The source's commit is given only where the pipeline's own is a merge. */
    if (number)
        set_review(job, number, variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
                   either(variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), commit));
    else if ((number = variable("CI_EXTERNAL_PULL_REQUEST_IID")))
        set_review(job, number, variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"),
                   variable("CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_SHA"));
    else
        set_push(job, branch, g_strcmp0(branch, variable("CI_DEFAULT_BRANCH")) == 0,
                 variable("CI_COMMIT_BEFORE_SHA"), commit);
}

/* NULL if git fails, as where nothing is checked out. */
static char *ask_git(const char *const *arguments)
{
    g_auto(GitRun) run = { 0 };
    return run_git_as_user(".", arguments, &run, NULL) && run.status == 0
               ? g_strdup(g_strchomp(run.output))
               : NULL;
}

/* Jenkins may merge the target into the author's commit, which it has fetched under the job's name.
 * That ref alone will not do: a later push may have moved it. */
static char *find_jenkins_head(const char *built)
{
    g_autofree char *facts =
        built ? ask_git(GIT_ARGUMENTS("log", "-1", "--format=%ce %P", "--end-of-options", built))
              : NULL;
    g_autofree char *parents = find("(?m) (\\w{40,} \\w{40,})$", facts);
    if (!parents)
        return g_strdup(built);

    g_autofree char *ref = g_strconcat("refs/remotes/origin/", variable("BRANCH_NAME"), NULL);
    g_autofree char *fetched = ask_git(GIT_ARGUMENTS("rev-parse", "--verify", "--quiet", ref));
    if (fetched && (g_str_equal(fetched, built) || strstr(parents, fetched)))
        return g_steal_pointer(&fetched);
    return strstr(facts, JENKINS_MERGER) ? g_strndup(parents, strcspn(parents, " "))
                                         : g_strdup(built);
}

/* Plugins that start a job for a review leave GIT_COMMIT a merge, and GIT_BRANCH any branch. */
static bool read_jenkins_trigger(CiJob *job)
{
    static const struct {
        const char *review, *target, *head;
    } plugins[] = {
        { "ghprbPullId", "ghprbTargetBranch", "ghprbActualCommit" },
        { "gitlabMergeRequestIid", "gitlabTargetBranch", "gitlabMergeRequestLastCommit" },
        { "GERRIT_CHANGE_NUMBER", NULL, "GERRIT_PATCHSET_REVISION" }, /* It is one commit. */
    };

    for (size_t i = 0; i < G_N_ELEMENTS(plugins); i++) {
        const char *review = variable(plugins[i].review), *head = variable(plugins[i].head);
        if (!review)
            continue;

        const char *target = plugins[i].target;
        job->merge_base = head && !target ? g_strconcat(head, "~1", NULL) : NULL;
        set_review(job, review, target ? variable(target) : job->merge_base, head);
        return true;
    }
    return false;
}

static void read_jenkins(CiJob *job)
{
    /* A scripted pipeline has no GIT_ variables. */
    const char *url = variable("GIT_URL"), *commit = variable("GIT_COMMIT");
    g_autofree char *built =
        commit ? g_strdup(commit) : ask_git(GIT_ARGUMENTS("rev-parse", "HEAD"));

    job->repository = find("(.+?)(/-)?/(pulls?|merge_requests)/\\d+/?$", variable("CHANGE_URL"));
    if (!job->repository)
        job->repository =
            url ? g_strdup(url) : ask_git(GIT_ARGUMENTS("remote", "get-url", "origin"));

    if (variable("CHANGE_ID")) {
        g_autofree char *head = find_jenkins_head(built);
        set_review(job, variable("CHANGE_ID"), variable("CHANGE_TARGET"), head);
    } else if (!read_jenkins_trigger(job) && !variable("TAG_NAME")) {
        g_autofree char *plain =
            find("^(?:(?:refs/)?(?:remotes/)?origin/|refs/heads/)?(.+)", variable("GIT_BRANCH"));
        set_push(job, either(variable("BRANCH_NAME"), plain),
                 g_strcmp0(variable("BRANCH_IS_PRIMARY"), "true") == 0,
                 variable("GIT_PREVIOUS_COMMIT"), built);
        job->may_be_default = job->branch && !job->base;
    }

    /* A job that is run again looks like a new one, so its commit's date must do. */
    g_autofree char *date =
        job->head
            ? ask_git(GIT_ARGUMENTS("log", "-1", "--format=%cI", "--end-of-options", job->head))
            : NULL;
    job->pushed_at = read_moment(date);
    job->may_be_rerun = true;
}

CiJob ci_detect(void)
{
    /* Gitea sets GitHub's variables too. */
    static const struct {
        const char *sign, *name;
        void (*read)(CiJob *job);
    } systems[] = {
        { "GITEA_ACTIONS", "Gitea Actions", read_actions },
        { "GITHUB_ACTIONS", "GitHub Actions", read_actions },
        { "GITLAB_CI", "GitLab CI", read_gitlab },
        { "JENKINS_URL", "Jenkins", read_jenkins },
        { "JENKINS_HOME", "Jenkins", read_jenkins },
    };

    CiJob job = { 0 };
    for (size_t i = 0; !job.system && i < G_N_ELEMENTS(systems); i++) {
        if (variable(systems[i].sign)) {
            job.system = systems[i].name;
            systems[i].read(&job);
        }
    }
    return job;
}

void ci_job_clear(CiJob *job)
{
    g_free(job->repository);
    g_free(job->review);
    g_free(job->base);
    g_free(job->head);
    g_free(job->merge_base);
    g_free(job->former_base);
    g_free(job->branch);
    g_free(job->before);
}

void ci_summarise(const char *markdown)
{
    const char *path = variable("GITHUB_STEP_SUMMARY");

    /* The verdict matters more than its summary. */
    g_autoptr(GError) error = NULL;
    if (path && !cli_write_output(path, "ae", markdown, &error))
        fprintf(stderr, "tare: no step summary: %s\n", error->message);
}
