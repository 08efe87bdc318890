/* explain.c - all that a report draws from profiles. */
#include "core/render/report.h"
#include "worker/disk/files.h"
#include "worker/explain/blame/blame.h"
#include "worker/explain/blame/listing.h"
#include "worker/explain/likeness.h"
#include "worker/explain/sizes.h"
#include "worker/steps/match.h"
#include "worker/steps/throughput.h"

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
        g_autofree char *name = g_utf8_make_valid(checkout_name_of(after->path), -1);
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

/* A program may choose other code for the real CPU, and that is the code that was timed. */
bool explain_check_work(Match *match, GError **error)
{
    match->does_other_work = match_reads_differences(match);
    if (!match->does_other_work || !match->job->workshop->engine->makes_profiles ||
        has_moved_in_count(match) ||
        !executions_are_alike(match->base_counts.first.execution,
                              match->head_counts.first.execution, match->opened))
        return true;

    g_auto(Reading) native_base = { 0 }, native_head = { 0 };
    if (!match_observe(match, (Counting){ .native_cpu = true }, &native_base, &native_head, error))
        return false;

    g_clear_pointer(&match->problem, g_free); /* The time then decides, which needs no note. */
    match->does_other_work =
        !native_head.execution ||
        !executions_are_alike(native_base.execution, native_head.execution, match->opened);
    match->needs_native_cpu = match->does_other_work && native_head.execution;
    return true;
}

static bool is_in_the_patch(const Job *job, const char *name)
{
    GStrv changed = job->changed;
    while (*changed && !files_is_within(*changed, name))
        changed++;
    return *changed != NULL;
}

/* A build or a setup that is not repeatable gives each side other input, whatever the patch. */
static void note_made_inputs(const Match *match, const Execution *head)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(match->opened), (GCompareFunc)strcmp);

    for (const GList *link = paths; link; link = link->next) {
        const char *name = checkout_name_of(link->data);
        if (!execution_image(head, link->data) && !is_in_the_patch(match->job, name)) {
            report_add_note(match->job->report,
                            "'%s' reads %s, which each side's build or setup made differently",
                            match->name, name);
            return;
        }
    }
}

void explain_profiles(Match *match)
{
    const Job *job = match->job;
    if (!job->workshop->engine->makes_profiles) {
        report_add_note(job->report,
                        "the %s engine makes no profile, so the report names no functions or lines",
                        job->workshop->engine->name);
        match_report_unmeasured(match, METRIC_CODE_SIZE);
        match_report_unmeasured(match, METRIC_DATA_SIZE);
        return;
    }

    const Execution *head = match->head_counts.first.execution;
    const Execution *base =
        match_reads_differences(match) ? match->base_counts.first.execution : head;
    report_sizes(job, base, head);

    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    throughput_of_match(match, base, head, moved->len > 0);
    if (moved->len > 0)
        note_made_inputs(match, head);
    else
        blame_note_reach(job->changes, head);
}

void explain_job(const Job *job)
{
    if (job->changes) {
        blame_sort(job->report);
        listing_report(job->report, job->changes->diff, job->changes);
        return;
    }

    /* A side did not build. Its error is read beside the patch. */
    g_autoptr(Diff) diff = source_diff(job->weighing->source, job->base.tree, job->head.tree, NULL);
    if (diff)
        listing_report(job->report, diff, NULL);
}
