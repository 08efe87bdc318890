#include "cli/ci_rerun.h"

#include "cli/find_project.h"
#include "cli/outcome.h"
#include "core/hash.h"
#include "core/moment.h"

#include <stdio.h>

static json_t *list_earlier_tries(Api *api, const CiJob *job, const char *project, GError **error)
{
    g_autofree char *since = moment_format(job->tried_since);
    g_autoptr(GString) path = project_path(project, "/revisions");
    api_add_parameter(path, "review", job->review);
    api_add_parameter(path, "commit", job->head);
    api_add_parameter(path, "since", since);
    return api_list(api, path->str, "revisions", 1, error);
}

bool ci_rerun_choose_review(Api *api, const CiJob *job, const char *project, const char *head,
                            char **review, GError **error)
{
    if (!job->tried_since || !job->review || g_strcmp0(head, job->head) != 0 ||
        g_strcmp0(*review, job->review) != 0 || !hash_is_whole(head))
        return true;

    g_autoptr(json_t) tries = list_earlier_tries(api, job, project, error);
    if (json_array_size(tries) == 0)
        return tries;

    g_autoptr(json_t) latest = outcome_find_latest(api, project, job->review, error);
    if (!latest || g_strcmp0(json_get_text(latest, "requested_head"), head) == 0)
        return latest;

    g_free(*review);
    *review = g_strdup_printf("%s@%.12s", job->review, head);
    fprintf(stderr, "tare: the review has moved on from %.12s, so that is weighed apart\n", head);
    return true;
}
