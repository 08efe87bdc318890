#include "server/history/measuring.h"

#include "core/text.h"
#include "server/store/commits.h"

#define MAX_ERROR_LENGTH 4000

bool measuring_queue(Transaction *transaction, gint64 project_id, const json_t *commit,
                     Priority priority, const Track *track)
{
    const char *hash = json_get_text(commit, "hash");
    g_autoptr(json_t) details =
        json_pack("{s:s, s:s*}", "commit", hash, "environment", track ? track->environment : NULL);

    store_set_commit_state(transaction, json_get_integer(commit, "id"), "queued", NULL,
                           track ? track->environment_id : 0);
    return queue_add(transaction, &(NewJob){ .kind = KIND_COMMIT,
                                             .project_id = project_id,
                                             .priority = priority,
                                             .key = hash,
                                             .details = details });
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
static void end(Transaction *transaction, Job job, const char *state, const char *reason)
{
    g_autoptr(json_t) details = queue_details(transaction, job);
    Commit commit =
        store_find_commit(transaction, job.project_id, json_get_text(details, "commit"));
    g_autofree char *printable = reason ? text_printable(reason) : NULL;
    g_autofree char *error = reason ? text_shorten(printable, MAX_ERROR_LENGTH) : NULL;

    store_set_commit_state(transaction, commit.id, state, error, 0);
    store_review_commit(transaction, commit.id);
}

bool measuring_finish(Transaction *transaction, Job job, const json_t *outcome, GError **error)
{
    const char *problem = json_get_text(outcome, "problem");
    if (!json_is_boolean(json_object_get(outcome, "measured")))
        return fail(error, ERROR_INVALID, "'measured' must be true or false");

    if (json_get_flag(outcome, "measured"))
        end(transaction, job, "measured", problem);
    else
        end(transaction, job, problem ? "failed" : NULL, problem);
    return true;
}

void measuring_give_up(Transaction *transaction, Job job, const char *reason,
                       bool is_refusal G_GNUC_UNUSED)
{
    end(transaction, job, "failed", reason);
}
