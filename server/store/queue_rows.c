#include "server/store/queue_rows.h"

#include "core/labels.h"
#include "core/moment.h"
#include "server/store/job_kind.h"

Job job_of_row(const json_t *row)
{
    static const char *const states[] = {
        [JOB_HELD] = "held",   [JOB_QUEUED] = "queued",     [JOB_RUNNING] = "running",
        [JOB_ENDED] = "ended", [JOB_CANCELED] = "canceled",
    };

    const char *since = json_get_text(row, "outage_since");
    Job job = {
        .kind = job_kind_find(json_get_text(row, "kind")),
        .id = json_get_integer(row, "id"),
        .project_id = json_get_integer(row, "project_id"),
        .revision_id = json_get_integer(row, "revision_id"),
        .outage_since = since ? moment_parse(since) : 0,
    };

    for (JobState state = JOB_HELD; state <= JOB_CANCELED; state++)
        if (g_strcmp0(json_get_text(row, "state"), states[state]) == 0)
            job.state = state;
    return job;
}

Job job_fetch(Transaction *transaction, Query query)
{
    g_autoptr(json_t) row = query_row(transaction, query);
    return job_of_row(row);
}

void job_show(Transaction *transaction, Job job, const char *state, const char *progress)
{
    if (job.kind && job.kind->show)
        job.kind->show(transaction, job, state, progress);
}

void job_show_wait(Transaction *transaction, Job job, const char *complaint)
{
    query_send(transaction, SQL("UPDATE jobs SET progress = $2 WHERE id = $1", INTEGER(job.id),
                                TEXT(complaint)));
    job_show(transaction, job, "queued", complaint ? complaint : "waiting for a worker");
}

/* In order, each between two spaces, with `gap` around them. */
static GString *spell(const json_t *labels, const char *gap)
{
    g_autoptr(json_t) sorted = labels_join(labels, NULL);

    GString *text = g_string_new(gap);
    for (size_t i = 0; i < json_array_size(sorted); i++)
        g_string_append_printf(text, " %s %s", json_string_value(json_array_get(sorted, i)), gap);
    return text;
}

char *labels_as_offer(const json_t *labels)
{
    return g_string_free(spell(labels, ""), FALSE);
}

char *labels_as_pattern(const json_t *labels)
{
    GString *pattern = spell(labels, "%");
    g_string_replace(pattern, "_", "!_", 0);
    return g_string_free(pattern, FALSE);
}
