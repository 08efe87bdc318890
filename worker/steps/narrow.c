#include "worker/steps/narrow.h"

#include "core/parts/plan.h"

#include <string.h>

static void lower(guint64 *limit, guint64 wish)
{
    if (wish > 0)
        *limit = MIN(*limit, wish);
}

static Limits lowered(Limits limits, const Recipe *recipe, JobStep step)
{
    if (!recipe)
        return limits;

    const StepLimits *wishes = &recipe->limits[step];
    lower(&limits.build_time, wishes->time);
    lower(&limits.run_time, wishes->time);
    lower(&limits.memory, wishes->memory);
    lower(&limits.disk, wishes->disk);
    lower(&limits.output, wishes->output);
    return limits;
}

/* Both sides get the same, and a patch can tighten them but not loosen them. */
static void set_limits(Job *job, JobStep step)
{
    Limits trusted = lowered(job->workshop->sandbox.limits, job->rules, step);
    job->sandboxes[step] = job->workshop->sandbox;
    job->sandboxes[step].limits = lowered(trusted, job->head.recipe, step);

    Limits before = lowered(trusted, job->base.goes_by_head ? NULL : job->base.recipe, step);
    Limits after = lowered(before, job->head.recipe, step);
    job->is_tightened[step] = memcmp(&before, &after, sizeof before) != 0;
}

bool narrow_job(Job *job, GError **error)
{
    for (JobStep step = 0; step < STEP_COUNT; step++)
        set_limits(job, step);

    Recipes recipes = { job->base.recipe, job->head.recipe, job->rules };
    return plan_narrow(&recipes, job->weighing->part, job->report, error);
}
