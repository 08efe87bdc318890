#include "worker/steps/narrow.h"

#include "core/plan.h"

static void lower(guint64 *limit, guint64 wish)
{
    if (wish > 0)
        *limit = MIN(*limit, wish);
}

static void apply_limits(Job *job, const Recipe *recipe)
{
    for (JobStep step = 0; recipe && step < STEP_COUNT; step++) {
        Limits *limits = &job->sandboxes[step].limits;
        const StepLimits *wishes = &recipe->limits[step];

        lower(&limits->build_time, wishes->time);
        lower(&limits->run_time, wishes->time);
        lower(&limits->memory, wishes->memory);
        lower(&limits->disk, wishes->disk);
        lower(&limits->output, wishes->output);
    }
}

bool narrow_job(Job *job, GError **error)
{
    /* Both sides get the same, and a patch can tighten them but not loosen them. */
    for (JobStep step = 0; step < STEP_COUNT; step++)
        job->sandboxes[step] = job->workshop->sandbox;
    apply_limits(job, job->rules);
    apply_limits(job, job->head.recipe);

    Recipes recipes = { job->base.recipe, job->head.recipe, job->rules };
    return plan_narrow(&recipes, job->weighing->part, job->report, error);
}
