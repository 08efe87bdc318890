/* explain.c - say where a benchmark's change comes from. */
#include "worker/explain/functions.h"
#include "worker/steps/match.h"

#include <math.h>

/* The seed whose own difference is nearest to the row's, so that luck is not what gets explained.
 * Seed 0 has a profile already, and wins unless it is off by more than this share. */
#define NEAR_ENOUGH 0.02

static guint typical_seed(const Match *match)
{
    const double *base = (double *)match->base_counts.counts->data;
    const double *head = (double *)match->head_counts.counts->data;
    double change = match->instructions.head - match->instructions.base;
    double tolerance = NEAR_ENOUGH * MAX(fabs(change), match->instructions.base / 1000);

    guint best = 0;
    for (guint seed = 1; seed < match->instructions.repeats; seed++) {
        double error = fabs(head[best] - base[best] - change);
        if (error > tolerance && fabs(head[seed] - base[seed] - change) < error)
            best = seed;
    }
    return best;
}

static bool profile(Series *series, guint seed, Reading *reading, GError **error)
{
    if (seed != 0 || !series->first.execution)
        return trial_count(series->trial, (Counting){ .seed = seed, .wants_profile = true },
                           reading, error);

    *reading = series->first;
    series->first = (Reading){ 0 };
    return true;
}

bool explain_match(Match *match, GError **error)
{
    if (!status_has_moved(match->instructions.status) && !status_has_moved(match->wall_time.status))
        return true;

    const Engine *engine = match->job->workshop->engine;
    if (!engine->makes_profiles) {
        report_add_note(match->job->report,
                        "the %s engine makes no profile, so the report cannot name functions",
                        engine->name);
        return true;
    }

    job_progress(match->job, "explaining %s", match->name);
    guint seed = typical_seed(match);
    g_auto(Reading) base = { 0 }, head = { 0 };
    if (!profile(&match->base_counts, seed, &base, error) ||
        !profile(&match->head_counts, seed, &head, error))
        return false;

    if (base.execution && head.execution)
        functions_report(match->job->report, match->name, base.execution, head.execution);
    return true;
}
