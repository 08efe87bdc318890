/* explain.c - all that a report draws from profiles. */
#include "core/report.h"
#include "worker/explain/blame/blame.h"
#include "worker/explain/blame/listing.h"
#include "worker/explain/likeness.h"
#include "worker/explain/sizes.h"
#include "worker/steps/match.h"
#include "worker/steps/throughput.h"

static bool all_did_the_same(GHashTable *opened, const Execution *base, const Execution *head)
{
    GHashTableIter each;
    void *path;
    for (g_hash_table_iter_init(&each, opened); g_hash_table_iter_next(&each, &path, NULL);)
        if (!file_did_the_same(path, base, head))
            return false;
    return true;
}

static void add_size_row(const Job *job, const char *name, const char *metric_name, guint64 base,
                         guint64 head)
{
    const Metric *metric = metric_find(metric_name);
    double floor = recipe_floor(job->rules, name, metric);
    Row row = { name, metric, recipe_lets_decide(job->rules, metric),
                difference_of_values((double)base, (double)head, floor), NULL };
    report_add_row(job->report, &row);
}

static void report_sizes(const Job *job, const Execution *base, const Execution *head)
{
    for (guint i = 0; i < head->images->len; i++) {
        const Image *after = head->images->pdata[i], *before = execution_image(base, after->path);
        bool is_in_checkout = g_str_has_prefix(after->path, CHECKOUT_INSIDE "/");
        g_autofree char *name =
            g_utf8_make_valid(after->path + (is_in_checkout ? strlen(CHECKOUT_INSIDE "/") : 0), -1);
        if (!image_is_built(after) || !before || !before->binary ||
            report_find_row(job->report, name, METRIC_CODE_SIZE))
            continue;

        Sizes old = binary_sizes(before->binary), new = binary_sizes(after->binary);
        add_size_row(job, name, METRIC_CODE_SIZE, old.code, new.code);
        add_size_row(job, name, METRIC_DATA_SIZE, old.data, new.data);
    }
}

static bool has_moved_in_count(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++)
        if (status_has_moved(((Case *)match->cases->pdata[i])->instructions.status))
            return true;
    return false;
}

static bool has_steady_times(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++)
        if (((Case *)match->cases->pdata[i])->wall_time.status != STATUS_UNCHANGED)
            return false;
    return true;
}

bool explain_match(Match *match, GError **error)
{
    const Job *job = match->job;
    match->does_other_work = match_reads_differences(match);

    if (!job->workshop->engine->makes_profiles) {
        report_add_note(job->report,
                        "the %s engine makes no profile, so the report names no functions or lines",
                        job->workshop->engine->name);
        return true;
    }

    if (match_reads_differences(match) && !series_profile(&match->base_counts, error))
        return false;
    if (match_has_failed(match))
        return true;

    const Execution *head = match->head_counts.first.execution;
    const Execution *base =
        match_reads_differences(match) ? match->base_counts.first.execution : head;
    report_sizes(job, base, head);

    if (!has_steady_times(match) && !has_moved_in_count(match))
        match->does_other_work = !all_did_the_same(match->opened, base, head);

    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    throughput_of_match(match, base, head, moved->len > 0);
    if (moved->len > 0)
        return blame_match(match, moved, error);

    blame_note_reach(job->changes, head);
    return true;
}

void explain_job(const Job *job)
{
    if (!job->changes)
        return;

    blame_sort(job->report);
    listing_report(job->report, job->changes);
}
