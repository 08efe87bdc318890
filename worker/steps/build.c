#include "worker/steps/build.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/steps/dependencies.h"
#include "worker/steps/ground.h"
#include "worker/steps/objects.h"
#include "worker/steps/turns.h"

/* In a kept layer, beside what the sandbox shows of it. */
#define LOOKS_FILE "looks"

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

/* These two leave the side without a build if its tree is at fault. */
static bool check_out(const Job *job, Side *side, const char *over, GError **error)
{
    job_progress(job, "checking out the %s", side->name);
    g_clear_pointer(&side->build, cache_entry_release);

    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    g_autoptr(CacheEntry) draft = cache_scratch(job->workshop->cache, &cause);
    if (!draft || !ground_check_out(job, over, side->tree, draft->content, &cause))
        return report_check_out(job, side, cause, error);

    job_add_time(job, "check_out", start);
    side->build = g_steal_pointer(&draft);
    return true;
}

typedef enum {
    OUTCOME_BUILT,
    OUTCOME_FAILED,
    OUTCOME_VOID, /* Being watched or a cache got in its way, so it must run again without. */
} Outcome;

static bool run_command(const Job *job, Side *side, Looks *looks, Outcome *outcome, GError **error)
{
    g_auto(Objects) objects = { 0 };
    if (!objects_hold(&objects, job, side, side->build->content, error))
        return false;

    g_autoptr(Looks) own_looks = !looks && objects_serve_go(&objects) ? looks_new() : NULL;
    g_auto(Turn) turn = turn_take(job, ALL_SEATS);
    g_auto(Session) session = job_step_session(job, STEP_BUILD);
    session.stack = side->stack;
    session.writes_to = side->build->content;
    session.compiler_cache = &objects.cache;
    session.looks = looks ? looks : own_looks;
    job_log(job, &session, "building the %s", side->name);

    g_auto(Ending) ending = { 0 };
    if (!session_start(&session, job->scratch->folder, error) ||
        !session_run_line(&session, side->recipe->build, &ending, error))
        return false;

    bool was_misled = objects_may_have_misled(&objects, side->build->content, session.looks);
    side->generates_hazards |= was_misled;
    if (was_misled || (looks && looks->was_disturbed)) {
        *outcome = OUTCOME_VOID;
    } else if (ending.failure) {
        *outcome = OUTCOME_FAILED;
        g_autofree char *reason = g_strdup_printf("the %s's build %s", side->name, ending.failure);
        job_add_failure(job, side, reason, &session);
    }
    return true;
}

static bool build_anew(const Job *job, Side *side, Looks *looks, GError **error)
{
    if (!check_out(job, side, side->ground_tree, error))
        return false;
    if (side->build && side->fetched)
        dependencies_uncover(side);
    if (!side->build || !side->recipe->build)
        return true;

    job_progress(job, "building the %s", side->name);
    gint64 start = g_get_monotonic_time();
    Outcome outcome = OUTCOME_BUILT;
    if (!run_command(job, side, looks, &outcome, error))
        return false;
    job_add_time(job, "build", start);

    if (outcome == OUTCOME_FAILED)
        g_clear_pointer(&side->build, cache_entry_release);
    return outcome != OUTCOME_VOID ||
           build_anew(job, side, looks && !looks->was_disturbed ? looks : NULL, error);
}

static char *looks_file(const Side *side)
{
    return g_build_filename(side->build->content, LOOKS_FILE, NULL);
}

/* Times are never stored, so each review needs the base's build again. */
static bool build_base(const Job *job, Side *side, GError **error)
{
    g_autofree char *build = job_build_key(job, side);
    g_autofree char *key = digest_texts("watched build", build, side->ground_tree, NULL);
    g_autoptr(CacheEntry) kept = cache_hold_until_reboot(job->workshop->cache, key, error);
    if (!kept)
        return false;

    if (!cache_entry_is_filled(kept)) {
        g_autoptr(Looks) looks = looks_new();
        if (!build_anew(job, side, looks, error))
            return false;
        if (!side->build)
            return true;

        g_autofree char *file = looks_file(side);
        looks_save(looks, file);
        if (!cache_entry_fill(kept, side->build))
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

/* The trees are compared, not the layers: the build may have written over what the patch changes.
 */
static bool would_build_the_same(const Job *job, const Side *head)
{
    if (job->weighing->fresh || job->is_tightened[STEP_BUILD] || !job->base.build ||
        !differs_only_in_its_tree(job, head))
        return false;

    g_autofree char *file = looks_file(&job->base);
    g_autoptr(Looks) looks = looks_load(file);
    g_autoptr(Contrasts) contrasts =
        source_contrast(job->weighing->source, job->base.tree, head->tree, CHECKOUT_INSIDE, NULL);
    return looks && contrasts && !looks_meet(looks, contrasts, NULL);
}

static bool make_layer(const Job *job, Side *side, GError **error)
{
    if (side == &job->head && would_build_the_same(job, side)) {
        side->is_build_reused = side->recipe->build != NULL;
        side->stack = job->base.stack;
        return check_out(job, side, job->base.tree, error);
    }

    gint64 start = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    if (!ground_choose(job, side, &cause))
        return report_check_out(job, side, cause, error);
    job_add_time(job, "check_out", start);

    stack_push(&side->stack, side->ground ? side->ground->content : NULL);
    stack_push(&side->stack, side->fetched ? side->fetched->layer->content : NULL);
    if (side == &job->base && !job->weighing->fresh)
        return build_base(job, side, error);
    return build_anew(job, side, NULL, error);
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
    if (!side->cannot_fetch && !make_layer(job, side, error))
        return false;

    stack_push(&side->stack, side->build ? side->build->content : NULL);
    return true;
}

void build_release(Side *side)
{
    g_clear_pointer(&side->build, cache_entry_release);
    g_clear_pointer(&side->fetched, fetched_free);
    g_clear_pointer(&side->ground, cache_entry_release);
    g_clear_pointer(&side->ground_tree, g_free);
}
