#include "server/reviews/landing.h"

#include "server/history/follow.h"
#include "server/history/measuring.h"
#include "server/store/branches.h"
#include "server/store/commits.h"
#include "server/store/following.h"

static bool is_followed(Transaction *transaction, gint64 project_id, const char *branch)
{
    g_autoptr(json_t) following = store_read_following(transaction, project_id);
    g_autoptr(json_t) branches = store_list_branches(transaction, project_id);
    const json_t *first = json_array_get(branches, 0);

    return history_follows(following, branch,
                           json_get_flag(first, "is_default") && dig_is(first, "name", branch));
}

void landing_measure(Transaction *transaction, const Site *site, const Review *review)
{
    gint64 project_id = site->delivery->project_id;
    const char *hash = review->landed_commit;
    if (!hash || dig_is(site->settings, "run_for", "nobody") ||
        !history_follows_any(transaction, project_id) ||
        is_followed(transaction, project_id, review->target))
        return;

    store_add_commit(transaction, project_id, hash, NULL);
    store_set_commit_state(transaction, store_find_commit(transaction, project_id, hash).id,
                           "queued", NULL);

    g_autoptr(json_t) details = json_pack("{s:s, s:b}", "commit", hash, "wants_sides", true);
    queue_add(transaction, &(NewJob){ KIND_COMMIT, project_id, .priority = PRIORITY_HISTORY,
                                      .key = hash, .details = details });
}
