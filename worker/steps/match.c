#include "worker/steps/match.h"

#include "core/statistics.h"
#include "worker/steps/layers.h"

#include <string.h>

static void match_clear(Match *match)
{
    series_clear(&match->base_counts);
    series_clear(&match->head_counts);
    trial_clear(&match->base);
    trial_clear(&match->head);
    g_clear_pointer(&match->opened, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Match, match_clear)

bool match_has_failed(const Match *match)
{
    return match->base.failure || match->head.failure;
}

bool match_reads_differences(const Match *match)
{
    return g_hash_table_size(match->opened) > 0;
}

double match_floor(const Match *match, const char *metric)
{
    return recipe_floor(match->job->rules, match->name, metric_find(metric));
}

static json_t *add_row(const Match *match, const char *metric, Difference difference, bool decides,
                       const char *reason)
{
    Row row = { match->name, metric_find(metric), decides, difference, reason };
    return report_add_row(match->job->report, &row);
}

static Difference unknown(const Match *match, Status status)
{
    return difference_unknown(status, match_floor(match, METRIC_INSTRUCTIONS));
}

static void add_failed_row(const Match *match)
{
    const char *reason = match->head.failure ? match->head.failure : match->base.failure;
    add_row(match, METRIC_INSTRUCTIONS, unknown(match, STATUS_FAILED), true, reason);
}

/* The head's own benchmark must at least run, and its result will be a later review's base. */
static bool run_head_alone(Match *match, Status status, const char *reason, GError **error)
{
    job_progress(match->job, "counting %s", match->name);
    match->head_counts = series_start(&match->head);
    if (!trial_set_up(&match->head, error) || !trial_try(&match->head, NULL, NULL, error) ||
        !series_extend(&match->head_counts, MIN_REPEATS, error))
        return false;

    if (match_has_failed(match)) {
        add_failed_row(match);
        return true;
    }

    const GArray *counts = match->head_counts.counts;
    Difference difference = unknown(match, status);
    difference.head = statistics_mean((double *)counts->data, counts->len);
    difference.repeats = counts->len;

    series_keep(&match->head_counts);
    add_row(match, METRIC_INSTRUCTIONS, difference, true, reason);
    return true;
}

/* Less input looks like a gain too, so a reviewer must know of it. */
static void report_inputs(const Match *match)
{
    g_autoptr(json_t) files = json_array();
    for (GStrv changed = match->job->changed; *changed; changed++) {
        g_autofree char *path = g_build_filename(CHECKOUT_INSIDE, *changed, NULL);
        if (g_hash_table_contains(match->opened, path))
            json_array_append_new(files, json_text(*changed));
    }

    if (json_array_size(files) > 0)
        report_add(match->job->report, "inputs",
                   json_pack("{ss sO}", "benchmark", match->name, "files", files));
}

static bool try_match(Match *match, GError **error)
{
    job_progress(match->job, "running %s", match->name);
    if (!trial_set_up(&match->base, error) || !trial_set_up(&match->head, error))
        return false;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)match->job->different);
    if (match->base.setup) {
        g_auto(GStrv) made = layers_compare(match->base.setup, match->head.setup);
        g_strv_builder_addv(builder, (const char **)made);
    }

    g_auto(GStrv) watched = g_strv_builder_end(builder);
    match->opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!trial_try(&match->base, (const char *const *)watched, match->opened, error) ||
        !trial_try(&match->head, (const char *const *)watched, match->opened, error))
        return false;

    report_inputs(match);
    return true;
}

static void add_native_row(const Match *match, const char *metric, Difference difference)
{
    bool decides = recipe_lets_decide(match->job->rules, metric_find(metric));
    add_row(match, metric, difference, decides && difference.status != STATUS_NOISY, NULL);
}

/* The same code at another address can take another time, which is not the patch's doing. */
static void add_wall_time_row(const Match *match)
{
    Status status = match->wall_time.status;
    bool is_layout = status_has_moved(status) && !match->does_other_work &&
                     !recipe_lets_decide(match->job->rules, metric_find(METRIC_WALL_TIME));

    add_row(match, METRIC_WALL_TIME, match->wall_time, status != STATUS_NOISY && !is_layout,
            is_layout
                ? "the code that ran and its data differ only in their addresses, so the time "
                  "does not decide"
                : NULL);

    if (status == STATUS_NOISY && match->wall_time.percent > 0 && match->does_other_work &&
        match->instructions.status != STATUS_REGRESSED &&
        match->wall_time.repeats == MAX_TIMED_PAIRS)
        report_add_note(match->job->report,
                        "'%s' looked %.0f%% slower, but this machine's times were too unsteady to "
                        "confirm it",
                        match->name, match->wall_time.percent);
}

static void add_rows(const Match *match)
{
    bool is_noisy = match->instructions.status == STATUS_NOISY;
    json_t *row = add_row(match, METRIC_INSTRUCTIONS, match->instructions, true,
                          is_noisy ? "its count varies too much from run to run to tell" : NULL);
    json_object_set_new(row, "base_reused", json_boolean(match->base_counts.stored > 0));

    add_wall_time_row(match);
    add_native_row(match, METRIC_CPU_TIME, match->cpu_time);
    add_native_row(match, METRIC_MAX_RSS, match->max_rss);
}

static bool run_both(Match *match, GError **error)
{
    static const struct {
        const char *name;
        bool (*run)(Match *match, GError **error);
    } steps[] = {
        { "time", try_match },
        { "count", count_match },
        { "time", time_match },
        { "explain", explain_match },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !match_has_failed(match); i++) {
        gint64 start = g_get_monotonic_time();
        if (!steps[i].run(match, error))
            return false;
        job_add_time(match->job, steps[i].name, start);
    }

    if (match_has_failed(match))
        add_failed_row(match);
    else
        add_rows(match);
    return true;
}

static bool is_redefined(const Match *match)
{
    g_autofree char *base = recipe_definition(match->job->base.recipe, match->base.benchmark);
    g_autofree char *head = recipe_definition(match->job->head.recipe, match->head.benchmark);
    return !g_str_equal(base, head);
}

bool match_run(const Job *job, const char *name, GError **error)
{
    g_auto(Match) match = {
        .job = job,
        .name = name,
        .base = { .job = job,
                  .side = &job->base,
                  .benchmark = recipe_find(job->base.recipe, name) },
        .head = { .job = job,
                  .side = &job->head,
                  .benchmark = recipe_find(job->head.recipe, name) },
    };

    if (!job->base.build || !job->head.build) {
        const json_t *failure = json_array_get(json_object_get(job->report, "failures"), 0);
        add_row(&match, METRIC_INSTRUCTIONS, unknown(&match, STATUS_FAILED), true,
                json_get_text(failure, "reason"));
        return true;
    }
    if (!match.head.benchmark) {
        add_row(&match, METRIC_INSTRUCTIONS, unknown(&match, STATUS_REMOVED), true,
                "the patch takes it out of " RECIPE_FILE);
        return true;
    }

    if (!match.base.benchmark)
        return run_head_alone(&match, STATUS_ADDED, NULL, error);
    if (is_redefined(&match))
        return run_head_alone(&match, STATUS_INCOMPARABLE,
                              "the patch changes its definition in " RECIPE_FILE, error);
    return run_both(&match, error);
}
