#include "worker/steps/build.h"

#include "core/digest.h"
#include "core/recipe/script.h"
#include "worker/steps/dependencies.h"
#include "worker/steps/ground.h"
#include "worker/steps/stages.h"

/* On the entry of a base's build that is kept without the ground instead. */
#define SHUNNED_NOTE "shunned"

/* Returns false for the machine's fault. The tree's own goes in the report. */
static bool report_check_out(const Job *job, const Side *side, const GError *cause, GError **error)
{
    if (!error_is_refusal(cause)) {
        g_propagate_error(error, g_error_copy(cause));
        return false;
    }

    g_autofree char *reason =
        g_strdup_printf("the %s cannot be checked out: %s", side->name, cause->message);
    job_add_failure(job, side, reason, NULL);
    return true;
}

/* Each of these leaves the side without a build if its tree is at fault. */
static bool check_out(const Job *job, Side *side, const char *over, guint stages, GError **error)
{
    job_progress(job, "checking out the %s", side->name);
    g_clear_pointer(&side->build, cache_entry_release);

    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    g_autoptr(CacheEntry) draft = cache_scratch(job->workshop->cache, &cause);
    g_autofree char *lowest = draft ? stages_make_layers(draft, stages, &cause) : NULL;
    if (!lowest || !ground_check_out(job, over, side->tree, lowest, &cause))
        return report_check_out(job, side, cause, error);

    if (side->fetched && side->reused_stages == 0)
        dependencies_uncover(side, lowest);
    job_add_time(job, "check_out", start);
    side->build = g_steal_pointer(&draft);
    return true;
}

static bool try_build(const Job *job, Side *side, const char *over, Attempt *attempt,
                      GError **error)
{
    if (!check_out(job, side, over, MAX(g_strv_length(attempt->stages), 1), error))
        return false;
    if (!side->build || !*attempt->stages)
        return true;

    job_progress(job, "building the %s", side->name);
    gint64 start = g_get_monotonic_time();
    if (!stages_run(job, side, attempt, error))
        return false;

    job_add_time(job, "build", start);
    if (attempt->has_failed)
        g_clear_pointer(&side->build, cache_entry_release);
    return true;
}

static bool must_leave_ground(const Side *side)
{
    return side->ground && side->shuns_ground;
}

/* Gives up, with no build, once the side must leave its ground. */
static bool build_anew(const Job *job, Side *side, bool in_stages, bool is_watched, GError **error)
{
    char *whole[] = { side->recipe->build, NULL };
    g_auto(GStrv) stages = in_stages && *whole ? script_split(*whole) : g_strdupv(whole);

    Attempt attempt = { stages, is_watched,
                        .is_final = g_strv_length(stages) == 1 && !side->ground };
    if (!try_build(job, side, side->ground_tree, &attempt, error))
        return false;
    if (!attempt.is_void)
        return true;

    g_clear_pointer(&side->build, cache_entry_release);
    return must_leave_ground(side) ||
           build_anew(job, side, false, is_watched && !attempt.was_disturbed, error);
}

/* Another version of tare may split the script otherwise. */
static char *describe_stages(const char *script)
{
    g_auto(GStrv) stages = script_split(script ? script : "");
    return g_strjoinv("\n;;\n", stages);
}

/* Times are never stored, so each review needs the base's build again. */
static bool build_base(const Job *job, Side *side, GError **error)
{
    g_autofree char *build = job_build_key(job, side);
    g_autofree char *stages = describe_stages(side->recipe->build);
    g_autofree char *key = digest_texts("build", build, stages, side->ground_tree, NULL);
    g_autoptr(CacheEntry) kept = cache_hold_until_reboot(job->workshop->cache, key, error);
    if (!kept)
        return false;

    if (!cache_entry_is_filled(kept)) {
        g_autofree char *was_shunned = cache_entry_read_note(kept, SHUNNED_NOTE);
        side->shuns_ground |= was_shunned != NULL;
        if (!must_leave_ground(side) && !build_anew(job, side, !side->shuns_ground, true, error))
            return false;

        if (must_leave_ground(side) && !was_shunned)
            cache_entry_write_note(kept, SHUNNED_NOTE, "1", NULL);
        if (!side->build || !cache_entry_fill(kept, side->build))
            return true;
        cache_entry_release(side->build);
    }

    side->build = g_steal_pointer(&kept);
    return true;
}

static bool differs_only_in_its_tree(const Job *job, const Side *head)
{
    Side twin = *head;
    twin.tree = job->base.tree;

    g_autofree char *own = job_build_key(job, &twin), *base = job_build_key(job, &job->base);
    return g_str_equal(own, base) &&
           (!head->fetched ||
            g_str_equal(head->fetched->layer->folder, job->base.fetched->layer->folder));
}

/* The trees are compared, not the layers: the build may have written over the patch's files. */
static guint count_reusable_stages(const Job *job, const Side *head)
{
    if (job->weighing->fresh || job->is_tightened[STEP_BUILD] || !job->base.build ||
        !differs_only_in_its_tree(job, head))
        return 0;
    if (!head->recipe->build)
        return 1;

    g_autoptr(Contrasts) contrasts =
        source_contrast(job->weighing->source, job->base.tree, head->tree, CHECKOUT_INSIDE, NULL);
    return contrasts ? stages_count_blind(job->base.layers, contrasts) : 0;
}

/* Lays the patch over the stages that the head takes from the base, and runs the others. */
static bool build_on_base(const Job *job, Side *head, Attempt *attempt, GError **error)
{
    guint left = job->base.layers->len - head->reused_stages;
    g_auto(GStrv) stages = left > 0 ? script_split(head->recipe->build) : g_new0(char *, 1);
    attempt->stages = left > 0 ? stages + head->reused_stages : stages;

    head->stack = job->base.stack;
    head->stack.count -= left;
    head->is_build_reused = left == 0 && head->recipe->build;

    bool can_go_on = try_build(job, head, job->base.tree, attempt, error);
    head->is_reusable &= job->weighing->sides->base_is_trusted || !head->recipe->build;
    return can_go_on;
}

static bool build_on_ground(const Job *job, Side *side, bool in_stages, GError **error)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    if (!ground_choose(job, side, &cause))
        return report_check_out(job, side, cause, error);
    job_add_time(job, "check_out", start);

    side->reused_stages = 0;
    side->stack = (Stack){ 0 };
    stack_push(&side->stack, side->ground ? side->ground->content : NULL);
    stack_push(&side->stack, side->fetched ? side->fetched->layer->content : NULL);

    bool can_go_on = side == &job->base && !job->weighing->fresh
                         ? build_base(job, side, error)
                         : build_anew(job, side, in_stages, false, error);
    return can_go_on && (!must_leave_ground(side) || build_on_ground(job, side, false, error));
}

static bool make_layers(const Job *job, Side *side, GError **error)
{
    if (side == &job->base)
        return build_on_ground(job, side, false, error);

    side->reused_stages = count_reusable_stages(job, side);
    if (side->reused_stages == 0)
        return build_on_ground(job, side, job->base.layers && job->base.layers->len > 1, error);

    Attempt attempt = { 0 };
    if (!build_on_base(job, side, &attempt, error))
        return false;
    if (!attempt.is_void)
        return true;

    g_clear_pointer(&side->build, cache_entry_release);
    return build_on_ground(job, side, false, error);
}

static bool fetch_side(const Job *job, Side *side, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return dependencies_fetch(job, side, &cause) || report_check_out(job, side, cause, error);
}

bool build_fetch_both(Job *job, GError **error)
{
    return fetch_side(job, &job->base, error) &&
           (job->base.cannot_fetch || fetch_side(job, &job->head, error)) &&
           dependencies_align(job, error);
}

bool build_side(const Job *job, Side *side, GError **error)
{
    side->is_reusable = true;
    if (!side->cannot_fetch && !make_layers(job, side, error))
        return false;

    side->layers = side->build ? stages_list_layers(side->build) : NULL;
    for (guint i = 0; side->layers && i < side->layers->len; i++)
        stack_push(&side->stack, side->layers->pdata[i]);
    return true;
}

void build_release(Side *side)
{
    g_clear_pointer(&side->build, cache_entry_release);
    g_clear_pointer(&side->layers, g_ptr_array_unref);
    g_clear_pointer(&side->fetched, fetched_free);
    ground_release(side);
}
