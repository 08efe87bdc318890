#include "server/jobs/latecomer.h"

#include "core/moment.h"
#include "server/store/queue.h"
#include "server/store/reviews.h"

static gint64 find_push_time(Transaction *transaction, const json_t *revision)
{
    g_autoptr(json_t) details =
        queue_revision_details(transaction, json_get_integer(revision, "id"));
    gint64 told = json_get_integer(details, "pushed_at");
    return told ? told : moment_parse(json_get_text(revision, "created_at"));
}

char *latecomer_key(Transaction *transaction, gint64 project_id, const char *review,
                    const char *head, gint64 pushed_at)
{
    g_autoptr(json_t) known =
        review && pushed_at ? store_read_review(transaction, project_id, review) : NULL;
    g_autoptr(json_t) latest =
        known ? store_read_revision(transaction, json_get_integer(known, "latest_revision")) : NULL;

    if (!latest || g_strcmp0(json_get_text(latest, "requested_head"), head) == 0 ||
        find_push_time(transaction, latest) <= pushed_at)
        return NULL;

    g_autofree char *start = g_utf8_substring(head, 0, MIN(g_utf8_strlen(head, -1), 12));
    return g_strconcat(review, "@", start, NULL);
}
