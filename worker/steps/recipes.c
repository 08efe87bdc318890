#include "worker/steps/recipes.h"

#include "worker/steps/narrow.h"

#include <string.h>

/* Leaves `recipe` NULL if the tree has none. */
static bool read_from_tree(const Job *job, const char *tree, Recipe **recipe, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) file =
        source_read_file(job->weighing->source, tree, RECIPE_FILE, RECIPE_MAX_SIZE, &cause);

    if (file)
        *recipe = recipe_parse(g_bytes_get_data(file, NULL), g_bytes_get_size(file), &cause);
    if (!cause || error_kind(cause) == ERROR_NOT_FOUND)
        return true;

    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool read_from_project(const Job *job, Recipe **recipe, GError **error)
{
    const char *text = job->weighing->project_recipe;
    if (text && !(*recipe = recipe_parse(text, strlen(text), error)))
        g_prefix_error(error, "the project's " RECIPE_FILE ", ");
    return !text || *recipe;
}

/* A fault in the head's file is the submitter's to mend. One elsewhere is not the patch's. */
static bool read_others(Job *job, GError **error)
{
    if (!read_from_tree(job, job->base.tree, &job->base.recipe, error)) {
        g_prefix_error(error, "the base's " RECIPE_FILE ", ");
        return false;
    }
    if (!read_from_tree(job, job->weighing->sides->trusted_tree, &job->rules, error)) {
        g_prefix_error(error, "the default branch's " RECIPE_FILE ", ");
        return false;
    }

    if (!job->rules && !read_from_project(job, &job->rules, error))
        return false;
    job->base.goes_by_head = !job->base.recipe && job->head.recipe;
    return job->base.recipe || job->head.recipe || read_from_project(job, &job->head.recipe, error);
}

static void share(const Job *job, Side *side, const Side *other)
{
    if (side->recipe)
        return;

    side->recipe = recipe_ref(other->recipe);
    side->borrows_recipe = g_strv_contains((const char *const *)job->changed, RECIPE_FILE);
    if (side->borrows_recipe)
        report_add_note(job->report, "the %s has no " RECIPE_FILE ", so it went by the %s's",
                        side->name, other->name);
}

static void give_up(Job *job, const Side *side, const char *reason)
{
    job_add_failure(job, side, reason, NULL);
    g_clear_pointer(&job->base.recipe, recipe_free);
    g_clear_pointer(&job->head.recipe, recipe_free);
}

bool recipes_read(Job *job, GError **error)
{
    if (!read_from_tree(job, job->head.tree, &job->head.recipe, error)) {
        g_prefix_error(error, RECIPE_FILE ", ");
        return false;
    }

    g_autoptr(GError) cause = NULL;
    if (!read_others(job, &cause) && !error_is_refusal(cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }

    if (cause) {
        give_up(job, &job->base, cause->message);
    } else if (!job->base.recipe && !job->head.recipe) {
        give_up(job, &job->head,
                "neither side has a " RECIPE_FILE " at its root, so there is nothing to measure");
    } else {
        share(job, &job->base, &job->head);
        share(job, &job->head, &job->base);
        recipe_take_names(job->base.recipe, job->head.recipe);
        recipe_take_names(job->rules, job->head.recipe);
    }
    return true;
}

bool recipes_load(Job *job, GError **error)
{
    if (!recipes_read(job, error))
        return false;

    g_autoptr(GError) cause = NULL;
    if (job->head.recipe && !narrow_job(job, &cause))
        give_up(job, &job->head, cause->message);
    return true;
}
