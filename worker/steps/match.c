#include "worker/steps/match.h"

#include "worker/disk/files.h"
#include "worker/steps/reuse.h"

#include <string.h>

static void case_free(void *data)
{
    Case *one = data;
    g_free(one->name);
    g_free(one);
}

static bool is_redefined(const Match *match)
{
    g_autofree char *base = recipe_definition(match->job->base.recipe, match->base.benchmark);
    g_autofree char *head = recipe_definition(match->job->head.recipe, match->head.benchmark);
    return !g_str_equal(base, head);
}

static Trial trial_of(const Job *job, const Side *side, const char *name)
{
    return (Trial){ .job = job,
                    .side = side,
                    .benchmark = recipe_find(side->recipe, name),
                    .looks = looks_new(),
                    .setup_looks = looks_new() };
}

Match *match_new(const Job *job, const char *name)
{
    Match *match = g_new(Match, 1);
    *match = (Match){
        .job = job,
        .name = name,
        .base = trial_of(job, &job->base, name),
        .head = trial_of(job, &job->head, name),
        .opened = files_new_table(),
        .cases = g_ptr_array_new_with_free_func(case_free),
    };
    match->is_on_both = match->base.benchmark && match->head.benchmark && !is_redefined(match);
    return match;
}

void finding_clear(Finding *finding)
{
    json_decref(g_steal_pointer(&finding->answer));
    g_clear_error(&finding->problem);
}

void match_free(Match *match)
{
    explain_await(match, NULL);
    g_ptr_array_unref(match->cases);
    g_free(match->incomparable);
    series_clear(&match->base_counts);
    series_clear(&match->head_counts);
    trial_clear(&match->base);
    trial_clear(&match->head);
    g_clear_pointer(&match->contrasts, g_hash_table_unref);
    g_hash_table_unref(match->opened);
    g_free(match->problem);
    for (size_t i = 0; i < FINDING_COUNT; i++)
        finding_clear(&match->findings[i]);
    g_free(match);
}

bool match_is_under_way(const Match *match)
{
    return match->is_on_both && match->cases->len > 0 && !match_has_failed(match) &&
           !match->incomparable && !match->is_reused;
}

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

void match_note_looks(Match *match)
{
    const Looks *looks[] = { match->base.looks, match->head.looks };

    for (size_t i = 0; i < G_N_ELEMENTS(looks); i++) {
        looks_meet(looks[i], match->job->contrasts, match->opened);
        if (match->contrasts)
            looks_meet(looks[i], match->contrasts, match->opened);
    }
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

/* Both set-ups are laid over one build, so that only what they wrote is compared. */
static GStrv compare_setups(Match *match)
{
    Stack base = match->job->base.stack, head = base;
    stack_push(&base, match->base.setup);
    stack_push(&head, match->head.setup);

    match->contrasts = contrasts_of_stacks(&base, &head);
    return contrasts_list_files(match->contrasts, &base, &head);
}

static bool try_head(Match *match, GError **error)
{
    if (!trial_set_up(&match->head, error))
        return false;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)match->job->different);
    if (match->base.setup) {
        g_auto(GStrv) made = compare_setups(match);
        g_strv_builder_addv(builder, (const char **)made);
    }

    g_auto(GStrv) watched = g_strv_builder_end(builder);
    match->head.first = match->base.first;
    match->head.first.failure = NULL;
    if (!trial_try(&match->head, (const char *const *)watched, match->opened, error))
        return false;

    match_note_looks(match);
    return true;
}

static bool run_both(Match *match, GError **error)
{
    job_progress(match->job, "running %s", match->name);
    match->base_counts = series_start(&match->base);
    match->head_counts = series_start(&match->head);

    if (!reuse_try_base(match, error))
        return false;
    if (!match->is_reused &&
        (!try_head(match, error) || (!match_has_failed(match) && !count_match(match, error))))
        return false;

    reuse_keep_memo(match);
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

bool match_count(Match *match, GError **error)
{
    if (!match->job->base.build || !match->job->head.build || !match->head.benchmark)
        return true;
    return (match->is_on_both ? run_both : run_head_alone)(match, error);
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

bool match_report(Match *match, GError **error)
{
    const Job *job = match->job;
    if (!job->base.build || !job->head.build) {
        const json_t *failure = json_array_get(json_object_get(job->report, "failures"), 0);
        match_add_uncompared_row(match, STATUS_FAILED, json_get_text(failure, "reason"));
        return true;
    }
    if (!match->head.benchmark) {
        match_add_uncompared_row(match, STATUS_REMOVED, "the patch takes it out of " RECIPE_FILE);
        return true;
    }

    report_inputs(match);
    if (match_has_failed(match))
        report_failure(match);
    else
        match_add_rows(match);
    return !match_is_under_way(match) || events_match(match, error);
}
