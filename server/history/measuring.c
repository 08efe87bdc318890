#include "server/history/measuring.h"

#include "core/labels.h"
#include "core/recipe/matrix.h"
#include "core/text.h"
#include "server/store/changes.h"
#include "server/store/commits.h"
#include "server/store/fleet.h"

#define MAX_ERROR_LENGTH 4000

/* The labels by which a job reaches a worker of that environment, or NULL if none is known. */
static json_t *find_route(Transaction *transaction, gint64 project_id, const char *environment)
{
    g_autoptr(json_t) labels = json_pack("[s]", environment);
    return label_is_valid(environment) && fleet_has_worker(transaction, project_id, labels)
               ? g_steal_pointer(&labels)
               : NULL;
}

bool measuring_queue(Transaction *transaction, gint64 project_id, const json_t *commit,
                     Priority priority, const Track *track)
{
    const char *hash = json_get_text(commit, "hash");
    g_autoptr(json_t) details = json_pack("{s:s}", "commit", hash);
    if (track)
        json_object_update_new(
            details, json_pack("{s:s, s:I, s:s*}", "environment", track->environment, "track",
                               (json_int_t)track->id, "state", json_get_text(commit, "state")));

    g_autoptr(json_t) route =
        track ? find_route(transaction, project_id, track->environment) : NULL;
    if (route)
        json_object_set_new(details, "is_routed", json_true());

    store_set_commit_state(transaction, json_get_integer(commit, "id"), "queued", NULL);
    return queue_add(transaction, &(NewJob){ .kind = KIND_COMMIT,
                                             .project_id = project_id,
                                             .priority = priority,
                                             .key = hash,
                                             .details = details,
                                             .labels = route });
}

size_t measuring_queue_spread(Transaction *transaction, gint64 project_id, const json_t *commits,
                              size_t count, Priority priority)
{
    size_t all = json_array_size(commits), queued = 0;
    count = MIN(count, all);

    for (size_t i = 0; i < count; i++) {
        size_t index = count == 1 ? all - 1 : i * (all - 1) / (count - 1);
        queued += measuring_queue(transaction, project_id, json_array_get(commits, index), priority,
                                  NULL);
    }
    return queued;
}

/* Bisection goes on from here, whether or not there is a result. */
static void end(Transaction *transaction, Job job, const json_t *details)
{
    Commit commit =
        store_find_commit(transaction, job.project_id, json_get_text(details, "commit"));
    const char *problem = json_get_text(details, "problem");
    bool is_measured = json_get_flag(details, "measured");
    gint64 track = json_get_integer(details, "track");

    /* What another environment has measured stays so. */
    const char *state = is_measured ? "measured" : json_get_text(details, "state");
    store_set_commit_state(transaction, commit.id, !state && problem ? "failed" : state, problem);
    if (track)
        store_note_search(transaction, track, commit.id, is_measured || problem);
    store_review_commit(transaction, commit.id);
}

/* Variants that need other workers are measured by further jobs, one after another. The details
 * carry what has come of them so far, and the sets of labels that are left. */
static void go_on(Transaction *transaction, Job job, bool is_measured, const char *problem,
                  json_t *elsewhere)
{
    g_autoptr(json_t) details = queue_details(transaction, job);
    if (is_measured)
        json_object_set_new(details, "measured", json_true());
    if (problem && !json_get_text(details, "problem")) {
        g_autofree char *printable = text_printable(problem);
        g_autofree char *shortened = text_shorten(printable, MAX_ERROR_LENGTH);
        json_object_set_new(details, "problem", json_text(shortened));
    }

    if (json_object_get(details, "elsewhere"))
        json_array_remove(json_object_get(details, "elsewhere"), 0);
    else
        json_object_set_new(details, "elsewhere", json_copy(elsewhere));

    const json_t *labels = json_array_get(json_object_get(details, "elsewhere"), 0);
    if (labels)
        queue_add(transaction,
                  &(NewJob){ KIND_COMMIT, job.project_id,
                             .priority = queue_priority(transaction, job),
                             .key = json_get_text(details, "commit"), .details = details,
                             .labels = labels, .is_sequel = true });
    else
        end(transaction, job, details);
}

bool measuring_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    if (!json_is_boolean(json_object_get(outcome, "measured")))
        return fail(error, ERROR_INVALID, "'measured' must be true or false");

    json_t *elsewhere = json_object_get(outcome, "elsewhere");
    for (size_t i = 0; i < json_array_size(elsewhere); i++)
        if (i >= MAX_VARIANTS || !labels_check(json_array_get(elsewhere, i), NULL))
            return fail(error, ERROR_INVALID, "'elsewhere' must list the labels of variants");

    go_on(transaction, job, json_get_flag(outcome, "measured"), json_get_text(outcome, "problem"),
          elsewhere);
    return true;
}

void measuring_give_up(Transaction *transaction, Job job, const char *reason,
                       bool is_refusal G_GNUC_UNUSED)
{
    /* A search whose workers are away has missed. The commit is not to blame. */
    g_autoptr(json_t) details = queue_details(transaction, job);
    bool is_routed = json_get_flag(details, "is_routed");
    g_autoptr(json_t) route =
        is_routed ? find_route(transaction, job.project_id, json_get_text(details, "environment"))
                  : NULL;
    bool has_missed = json_object_get(details, "track") &&
                      (json_object_get(details, "elsewhere") || (is_routed && !route));
    go_on(transaction, job, false, has_missed ? NULL : reason, NULL);
}
