#include "server/history/bisection.h"

#include "server/history/follow.h"
#include "server/history/measuring.h"
#include "server/store/commits.h"
#include "server/store/reviews.h"

/* A review that weighed the same two trees has the blame already. */
static void blame(Transaction *transaction, gint64 project_id, const json_t *commit)
{
    gint64 id = json_get_integer(commit, "id"), revision = store_find_blame(transaction, id);
    const char *hash = json_get_text(commit, "hash");

    if (!revision) {
        g_autofree char *key = g_strdup_printf(BLAME_REVIEW_PREFIX "%.12s", hash);
        revision = queue_submit(transaction, &(Submission){
                                                 .project_id = project_id,
                                                 .review = key,
                                                 .title = json_get_text(commit, "title"),
                                                 .base = json_get_text(commit, "parent"),
                                                 .head = hash,
                                                 .is_approved = true,
                                                 .is_background = true,
                                             });
        store_land_review(transaction, project_id, key, hash);
    }
    store_set_blame(transaction, id, revision);
}

static void seek(Transaction *transaction, gint64 project_id, const Track *track, json_t *found)
{
    g_autoptr(json_t) commit = found;
    if (commit)
        measuring_queue(transaction, project_id, commit, PRIORITY_HISTORY, track);
}

static void narrow(Transaction *transaction, gint64 project_id, const Track *track,
                   const json_t *step)
{
    gint64 since = json_get_integer(step, "since"), position = json_get_integer(step, "position");

    g_autoptr(json_t) guilty = store_find_unblamed(transaction, track, since, position);
    if (guilty)
        blame(transaction, project_id, guilty);
    if (guilty || position - since == 1)
        return;

    g_autoptr(json_t) suspects =
        store_count_suspects(transaction, track->branch_id, since, position);
    if (json_get_integer(suspects, "queued") == 0)
        seek(transaction, project_id, track,
             store_find_midpoint(transaction, track, since, position));
}

void bisection_advance(Transaction *transaction, const Claim *claim)
{
    g_autoptr(GArray) tracks = store_list_tracks(transaction, claim->branch_id);
    const Track *track = NULL;

    for (guint i = 0; i < tracks->len; i++) {
        const Track *one = &g_array_index(tracks, Track, i);
        track = one->id == claim->track_id && !one->is_imported ? one : track;
    }
    if (!track || !history_follows_any(transaction, claim->project_id))
        return;

    /* Or the first commit after an upgrade of the workers could regress unseen. */
    seek(transaction, claim->project_id, track, store_find_bridge(transaction, track));

    g_autoptr(json_t) steps = store_list_steps(transaction, track);
    for (size_t i = 0; i < json_array_size(steps); i++)
        narrow(transaction, claim->project_id, track, json_array_get(steps, i));
}
