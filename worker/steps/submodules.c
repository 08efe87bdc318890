#include "worker/steps/submodules.h"

#include "core/manifests/manifests.h"

#include <string.h>

static SubmodulePolicy make_policy(const Job *job, char **mirrors)
{
    *mirrors = workshop_submodule_folder(job->workshop, job->weighing->project);
    return (SubmodulePolicy){
        .trusted_tree = job->weighing->sides->trusted_tree,
        .allowed = (const char *const *)job->workshop->allowed_submodules,
        .mirrors = *mirrors,
        .canceled = job->weighing->canceled,
    };
}

static bool graft_side(const Job *job, Grafter *grafter, Side *side, GError **error)
{
    g_autoptr(GError) cause = NULL;
    side->graft = grafter_graft(grafter, side->committed_tree, &cause);
    if (side->graft) {
        side->tree = side->graft->tree;
        return true;
    }

    g_prefix_error(&cause, "the %s cannot be checked out: ", side->name);
    if (!error_is_refusal(cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    job_add_failure(job, side, cause->message, NULL);
    return true;
}

static char *version_of(const Submodule *submodule)
{
    return submodule ? g_strconcat(submodule->commit, submodule->has_edits ? "-dirty" : "", NULL)
                     : NULL;
}

static void report_move(const Job *job, const char *path)
{
    const Submodule *base = g_hash_table_lookup(job->base.graft->submodules, path);
    const Submodule *head = g_hash_table_lookup(job->head.graft->submodules, path);
    g_autofree char *from = version_of(base), *to = version_of(head);
    if (g_strcmp0(from, to) == 0)
        return;

    json_t *entry = manifest_entry_new("submodule", path, path, from, to);
    if (base && head)
        submodule_list_commits(base, head, entry);
    report_add(job->report, "manifests", entry);
}

static void report_moves(const Job *job)
{
    g_autoptr(GList) paths =
        g_list_sort(g_list_concat(g_hash_table_get_keys(job->base.graft->submodules),
                                  g_hash_table_get_keys(job->head.graft->submodules)),
                    (GCompareFunc)strcmp);

    for (GList *path = paths; path; path = path->next)
        if (!path->prev || !g_str_equal(path->prev->data, path->data))
            report_move(job, path->data);
}

bool submodules_graft(Job *job, bool *is_whole, GError **error)
{
    g_autofree char *mirrors = NULL;
    SubmodulePolicy policy = make_policy(job, &mirrors);
    g_autoptr(Grafter) grafter = grafter_new(job->weighing->source, &policy);

    job->base.committed_tree = job->base.tree;
    job->head.committed_tree = job->head.tree;
    if (!graft_side(job, grafter, &job->base, error) ||
        (job->base.graft && !graft_side(job, grafter, &job->head, error)))
        return false;

    *is_whole = job->head.graft != NULL;
    if (*is_whole)
        report_moves(job);
    return true;
}

Graft *submodules_graft_trusted(const Job *job, GError **error)
{
    g_autofree char *mirrors = NULL;
    SubmodulePolicy policy = make_policy(job, &mirrors);
    g_autoptr(Grafter) grafter = grafter_new(job->weighing->source, &policy);
    return grafter_graft(grafter, policy.trusted_tree, error);
}

void submodules_check_empty(const Job *job)
{
    for (GStrv path = job->changed; *path; path++) {
        if (!source_has_submodule_at(job->weighing->source, job->head.tree, *path))
            continue;

        g_autofree char *reason = g_strdup_printf(
            "the patch changes the submodule %s, which stays empty: .gitmodules does not list it, "
            "or says update = none",
            *path);
        job_add_failure(job, &job->head, reason, NULL);
    }
}
