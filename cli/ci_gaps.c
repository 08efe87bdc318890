#include "cli/ci_gaps.h"

#include "cli/find_project.h"
#include "core/hash.h"
#include "core/moment.h"
#include "worker/source/source.h"

/* The server knows its name only if it follows the project. */
static bool is_default(const json_t *branches, const char *name)
{
    size_t index;
    json_t *branch;
    json_array_foreach(branches, index, branch)
        if (json_get_flag(branch, "default") && json_get_text(branch, "name"))
            return g_str_equal(json_get_text(branch, "name"), name);
    return g_strv_contains(usual_branches, name);
}

static bool settle_branch(Api *api, CiJob *job, const char *project, GError **error)
{
    g_autoptr(GString) path = project_path(project, "/branches");
    g_autoptr(json_t) reply = api_call(api, &(Call){ "GET", .path = path->str }, error);
    if (reply && is_default(json_object_get(reply, "branches"), job->branch))
        ci_job_set_default(job);
    return reply;
}

/* The head had been pushed by the time that an earlier try submitted it. */
static bool settle_push_time(Api *api, CiJob *job, const char *project, GError **error)
{
    g_autoptr(GString) path = project_path(project, "/revisions");
    api_add_parameter(path, "review", job->review);
    api_add_parameter(path, "commit", job->head);

    g_autoptr(json_t) tries = api_list(api, path->str, "revisions", 1, error);
    if (json_array_size(tries) > 0)
        job->pushed_at = moment_parse(json_get_text(json_array_get(tries, 0), "created_at"));
    return tries;
}

bool ci_fill_gaps(Api *api, CiJob *job, const char *project, GError **error)
{
    if (job->may_be_default && !settle_branch(api, job, project, error))
        return false;

    return job->pushed_at || !job->may_be_rerun || !job->review || !hash_is_whole(job->head) ||
           settle_push_time(api, job, project, error);
}
