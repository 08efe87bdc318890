#include "server/jobs/outage.h"

#include "core/fields.h"
#include "core/protocol.h"
#include "server/history/follow.h"

/* Nobody waits for a commit of the history, and one that fails leaves a gap. Following needs no
 * such patience, since it begins again by itself. */
#define HISTORY_FACTOR 24

/* A delay is half of the outage so far, up to this share of the whole wait. */
#define LONGEST_SHARE 60

static int find_patience(Transaction *transaction, Job job, int review_seconds)
{
    bool is_history = queue_priority(transaction, job) != PRIORITY_REVIEW &&
                      job.kind != job_kind_find(KIND_FOLLOW);
    return is_history ? HISTORY_FACTOR * review_seconds : review_seconds;
}

void outage_wait(Transaction *transaction, Job job, const char *cause, int review_seconds)
{
    int patience = find_patience(transaction, job, review_seconds);
    gint64 seconds = job.outage_since ? (g_get_real_time() - job.outage_since) / G_USEC_PER_SEC : 0;

    if (seconds >= patience) {
        g_autofree char *reason =
            g_strdup_printf("%s; it did not come back within %d seconds", cause, patience);
        queue_fail(transaction, job, reason, false);
        return;
    }

    g_autofree char *line = g_strconcat(AWAITS_RETRY, cause, NULL);
    g_autofree char *complaint = field_caption(line);
    queue_postpone(transaction, job, MAX(MIN(seconds / 2, patience / LONGEST_SHARE), 1), complaint);
}
