/* explain.c - say where a benchmark's change comes from. */
#include "core/report.h"
#include "worker/explain/blame/blame.h"
#include "worker/explain/blame/listing.h"
#include "worker/explain/call_tree.h"
#include "worker/explain/functions.h"
#include "worker/explain/likeness.h"
#include "worker/explain/sizes.h"
#include "worker/steps/match.h"

#include <math.h>

/* The seed whose own difference is nearest to the row's, so that luck is not what gets explained.
 */
static guint typical_seed(const Match *match)
{
    const double *base = (double *)match->base_counts.counts->data;
    const double *head = (double *)match->head_counts.counts->data;
    double change = match->instructions.head - match->instructions.base;

    guint best = 0;
    for (guint seed = 1; seed < match->instructions.repeats; seed++)
        if (fabs(head[seed] - base[seed] - change) < fabs(head[best] - base[best] - change))
            best = seed;
    return best;
}

/* A stored result has no profile, so its first repeat is run again. */
static bool profile_first_repeat(Series *series, GError **error)
{
    return series->first.execution ||
           trial_count(series->trial, (Counting){ .wants_profile = true }, &series->first, error);
}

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

/* The time needs explaining where the count does not explain it. */
static Move move_of(const Match *match)
{
    Status count = match->instructions.status;
    Status time = match->does_other_work ? match->wall_time.status : STATUS_UNCHANGED;
    bool is_time = status_has_moved(time) && count != time && count != STATUS_REGRESSED;

    return (Move){
        .change = round(match->instructions.head) - round(match->instructions.base),
        .time_change = !is_time                   ? 0
                       : time == STATUS_REGRESSED ? 1
                                                  : -1,
        .opened = match->opened,
    };
}

static bool explain_move(Match *match, Move move, GError **error)
{
    job_progress(match->job, "explaining %s", match->name);

    Counting counting = { .seed = typical_seed(match), .wants_profile = true, .wants_calls = true };
    g_auto(Reading) base = { 0 }, head = { 0 };
    if (!trial_count(&match->base, counting, &base, error) ||
        !trial_count(&match->head, counting, &head, error))
        return false;
    if (match_has_failed(match))
        return true;

    json_t *report = match->job->report;
    Accused row = { match->name, { base.execution, head.execution }, { 1, 1 }, move };
    blame_row(report, match->job->changes, &row);
    functions_report(report, match->name, row.executions, row.scales);
    call_tree_report(report, match->name, row.executions, row.scales);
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

    if (!profile_first_repeat(&match->head_counts, error) ||
        (match_reads_differences(match) && !profile_first_repeat(&match->base_counts, error)))
        return false;
    if (match_has_failed(match))
        return true;

    const Execution *head = match->head_counts.first.execution;
    const Execution *base =
        match_reads_differences(match) ? match->base_counts.first.execution : head;
    report_sizes(job, base, head);

    if (match->wall_time.status != STATUS_UNCHANGED &&
        !status_has_moved(match->instructions.status))
        match->does_other_work = !all_did_the_same(match->opened, base, head);

    Move move = move_of(match);
    if (move.time_change || status_has_moved(match->instructions.status))
        return explain_move(match, move, error);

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
