#include "worker/steps/one_side.h"

#include "worker/steps/build.h"
#include "worker/steps/checks.h"
#include "worker/steps/dependencies.h"
#include "worker/steps/reuse.h"

/* Whether the repeats of some case differ by enough to blur a comparison with the next commit. */
static bool shows_luck(const Match *match)
{
    const char *name;
    json_t *metrics;
    json_object_foreach(match->base_counts.samples, name, metrics)
        if (series_spread(&match->base_counts, name) > match_floor(match, METRIC_INSTRUCTIONS) / 10)
            return true;
    return false;
}

static bool count(Match *match, GError **error)
{
    Series *series = &match->base_counts;
    job_progress(match->job, "counting %s", match->name);

    if (!trial_set_up(&match->base, error) || !trial_try(&match->base, NULL, NULL, error) ||
        !series_extend(series, MIN_REPEATS, error) ||
        (shows_luck(match) && !series_extend(series, REPEATS_WITH_LUCK, error)))
        return false;
    if (match->base.failure)
        return true;

    Case whole = { 0 };
    match->whole = json_object_get(series->samples, match->name) ? &whole : NULL;
    bool can_go_on = check_clock(match, series, error);
    match->whole = NULL;

    if (can_go_on && !match->incomparable)
        series_keep(series);
    if (can_go_on)
        reuse_keep_memo(match);
    return can_go_on;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* `has_built` says whether a build was tried. */
static bool count_benchmark(Job *job, const Benchmark *benchmark, bool *has_built, GError **error)
{
    g_autoptr(Match) match = match_new(job, benchmark->name);
    match->base_counts = series_start(&match->base);

    if (match->base_counts.stored == 0) {
        if (!*has_built && !build_side(job, &job->base, error))
            return false;

        *has_built = true;
        if (!job->base.build)
            return true;
        if (!count(match, error))
            return false;
    }

    g_autofree char *doubt =
        match->incomparable ? g_strdup_printf("'%s': %s", match->name, match->incomparable) : NULL;
    if (match->base.failure || doubt)
        report_add_failure(job->report, job->base.name, match->name,
                           doubt ? doubt : match->base.failure, match->base.log);
    else
        json_object_set_new(job->report, "has_results", json_true());
    return true;
}

bool one_side_count(Job *job, GError **error)
{
    const char *wanted = job->weighing->only_environment;
    if (wanted && g_strcmp0(wanted, json_get_text(job->report, "environment")) != 0)
        return true;

    /* What is fetched is part of a result's key. */
    bool has_built = false;
    job->base.name = "commit";
    if (!dependencies_fetch(job, &job->base, error))
        return false;

    for (guint i = 0; !job->base.cannot_fetch && i < job->base.recipe->benchmarks->len; i++)
        if (!count_benchmark(job, job->base.recipe->benchmarks->pdata[i], &has_built, error))
            return false;
    return true;
}
