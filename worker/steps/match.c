#include "worker/steps/match.h"

#include "worker/steps/layers.h"

#include <string.h>

static void case_free(void *data)
{
    Case *one = data;
    g_free(one->name);
    g_free(one);
}

static void match_clear(Match *match)
{
    g_ptr_array_unref(match->cases);
    g_free(match->incomparable);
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

void match_set_incomparable(Match *match, const char *reason)
{
    g_free(match->incomparable);
    match->incomparable = g_strdup(reason);
}

double match_floor(const Match *match, const char *metric)
{
    return recipe_floor(match->job->rules, match->name, metric_find(metric));
}

/* Less input looks like a gain too, so a reviewer must know of it. */
static void report_inputs(const Match *match)
{
    g_autoptr(json_t) files = json_array();
    for (GStrv changed = match->job->changed; *changed; changed++) {
        g_autofree char *path = checkout_path_inside(*changed);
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

    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !match_has_failed(match) && !match->incomparable;
         i++) {
        gint64 start = g_get_monotonic_time();
        if (!steps[i].run(match, error))
            return false;
        job_add_time(match->job, steps[i].name, start);
    }
    return true;
}

/* The head's own benchmark must at least run, and its result will be a later review's base. */
static bool run_head_alone(Match *match, GError **error)
{
    Status status = match->base.benchmark ? STATUS_INCOMPARABLE : STATUS_ADDED;
    if (!trial_set_up(&match->head, error) || !trial_try(&match->head, NULL, NULL, error) ||
        !count_head_alone(match, status, error))
        return false;

    if (match->base.benchmark)
        match_set_incomparable(match, "the patch changes its definition in " RECIPE_FILE);
    return true;
}

static bool is_redefined(const Match *match)
{
    g_autofree char *base = recipe_definition(match->job->base.recipe, match->base.benchmark);
    g_autofree char *head = recipe_definition(match->job->head.recipe, match->head.benchmark);
    return !g_str_equal(base, head);
}

static void report_failure(const Match *match)
{
    const Trial *trials[] = { &match->base, &match->head };

    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++)
        if (trials[i]->failure)
            report_add_failure(match->job->report, trials[i]->side->name, match->name,
                               trials[i]->failure, trials[i]->log);

    match_add_uncompared_row(match, STATUS_FAILED,
                             match->head.failure ? match->head.failure : match->base.failure);
}

bool match_run(const Job *job, const char *name, GError **error)
{
    g_auto(Match) match = {
        .job = job,
        .name = name,
        .cases = g_ptr_array_new_with_free_func(case_free),
        .base = { .job = job,
                  .side = &job->base,
                  .benchmark = recipe_find(job->base.recipe, name) },
        .head = { .job = job,
                  .side = &job->head,
                  .benchmark = recipe_find(job->head.recipe, name) },
    };

    if (!job->base.build || !job->head.build) {
        const json_t *failure = json_array_get(json_object_get(job->report, "failures"), 0);
        match_add_uncompared_row(&match, STATUS_FAILED, json_get_text(failure, "reason"));
        return true;
    }
    if (!match.head.benchmark) {
        match_add_uncompared_row(&match, STATUS_REMOVED, "the patch takes it out of " RECIPE_FILE);
        return true;
    }

    bool is_on_both = match.base.benchmark && !is_redefined(&match);
    if (!(is_on_both ? run_both : run_head_alone)(&match, error))
        return false;

    if (match_has_failed(&match))
        report_failure(&match);
    else
        match_add_rows(&match);
    return match_has_failed(&match) || !is_on_both || match.incomparable ||
           events_match(&match, error);
}
