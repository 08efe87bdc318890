#include "worker/weigh.h"

#include "core/digest.h"
#include "worker/steps/build.h"
#include "worker/steps/manifests.h"
#include "worker/steps/match.h"
#include "worker/steps/one_side.h"
#include "worker/steps/recipes.h"
#include "worker/steps/submodules.h"
#include "worker/steps/throughput.h"
#include "worker/steps/turns.h"
#include "worker/workshop/environment.h"

#define MAX_ATTEMPTS 3

static void side_clear(Side *side)
{
    g_clear_pointer(&side->recipe, recipe_free);
    g_clear_pointer(&side->graft, graft_free);
    build_release(side);
}

static void job_clear(Job *job)
{
    side_clear(&job->base);
    side_clear(&job->head);
    g_clear_pointer(&job->rules, recipe_free);
    g_clear_pointer(&job->scratch, cache_entry_release);
    json_decref(job->report);
    g_free(job->system);
    g_free(job->machine);
    g_strfreev(job->changed);
    g_clear_pointer(&job->contrasts, g_hash_table_unref);
    g_strfreev(job->different);
    g_free(job->seats);
    g_clear_pointer(&job->listing, listing_free);

    cache_trim(job->workshop->cache, job->workshop->sandbox.limits.cache);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static void describe_sides(const Job *job)
{
    const Sides *sides = job->weighing->sides;
    const Engine *engine = job->workshop->engine;
    g_autofree char *environment =
        environment_name(job->system, engine, job->head.recipe && job->head.recipe->native_cpu);

    json_object_update_new(job->report,
                           json_pack("{so ss ss s{ss ss sb} s{ss? ss}}", "title",
                                     json_text(sides->title), "engine", engine->name, "environment",
                                     environment, "base", "commit", sides->base_commit, "tree",
                                     sides->base_tree, "trusted", sides->base_is_trusted, "head",
                                     "commit", sides->head_commit, "tree", sides->head_tree));
    if (job->base.borrows_recipe)
        json_object_set_new(json_object_get(job->report, "base"), "borrows_recipe", json_true());
}

static bool prepare(Job *job, GError **error)
{
    g_autofree char *cpu = engine_describe_cpu();
    job->system = environment_of_system(&job->workshop->sandbox);
    job->machine = digest_texts(job->system, cpu, NULL);

    bool is_whole = false;
    if (!submodules_graft(job, &is_whole, error))
        return false;

    job->changed =
        source_changed_paths(job->weighing->source, job->base.tree, job->head.tree, error);
    job->scratch = job->changed ? cache_scratch(job->workshop->cache, error) : NULL;
    if (!job->scratch || (is_whole && !recipes_load(job, error)))
        return false;

    if (is_whole && !manifests_report(job, error))
        return false;

    describe_sides(job);
    return true;
}

/* The base first, so that a trusted one has filled the compiler cache for the head. */
static bool build(Job *job, GError **error)
{
    if (!build_fetch_both(job, error) || !build_side(job, &job->base, error))
        return false;
    if (!job->base.build)
        return true;

    if (!build_side(job, &job->head, error))
        return false;
    if (!job->head.build)
        return true;

    json_object_update_new(json_object_get(job->report, "head"),
                           json_pack("{sb si}", "build_reused", job->head.is_build_reused,
                                     "stages_reused",
                                     job->head.recipe->build ? job->head.reused_stages : 0));

    const Stack *base = &job->base.stack, *head = &job->head.stack;
    Diff *diff = source_diff(job->weighing->source, job->base.tree, job->head.tree, error);
    job->listing = diff ? listing_new(diff) : NULL;
    job->contrasts = contrasts_of_stacks(base, head);
    job->different = contrasts_list_files(job->contrasts, base, head);
    return diff != NULL;
}

static bool run_benchmarks(const Job *job, GError **error)
{
    const GPtrArray *head = job->head.recipe->benchmarks, *base = job->base.recipe->benchmarks;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < head->len; i++)
        g_ptr_array_add(names, ((Benchmark *)head->pdata[i])->name);

    for (guint i = 0; i < base->len; i++) {
        char *name = ((Benchmark *)base->pdata[i])->name;
        if (!recipe_find(job->head.recipe, name))
            g_ptr_array_add(names, name);
    }
    return matches_run(job, names, error);
}

static bool measure(Job *job, GError **error)
{
    if (job->base.recipe->benchmarks->len + job->head.recipe->benchmarks->len == 0) {
        job_add_failure(job, &job->head, RECIPE_FILE " lists no benchmarks", NULL);
        if (job->head.recipe->subjects->len == 0)
            return true;
    }

    if (job->weighing->is_one_sided)
        return one_side_count(job, error);

    if (!*job->changed)
        report_add_note(job->report, "the head's files are the same as the base's");
    if (job->base.recipe->benchmarks->len > 0 &&
        g_strcmp0(job->base.recipe->build, job->head.recipe->build) != 0)
        report_add_note(job->report, "the patch changes the build command in " RECIPE_FILE);

    if (!build(job, error) || !run_benchmarks(job, error))
        return false;

    throughput_of_files(job);
    submodules_check_empty(job);
    explain_job(job);
    return true;
}

static json_t *weigh_once(Workshop *workshop, const Weighing *weighing, bool *is_steady,
                          GError **error)
{
    g_auto(Job) job = {
        .workshop = workshop,
        .weighing = weighing,
        .report = report_new(),
        .seats = seats_new(),
        .base = { .name = "base", .tree = weighing->sides->base_tree },
        .head = { .name = "head", .tree = weighing->sides->head_tree },
    };
    guint sessions = session_count();
    if (!prepare(&job, error) || (job.head.recipe && !measure(&job, error)))
        return NULL;

    /* A reader that was cut short has left a failure or a note which is not the patch's. */
    if (weighing->canceled && *weighing->canceled)
        return fail_null(error, ERROR_CANCELED, "canceled");

    /* If all was reused, no command has seen the system. */
    bool has_run = session_count() != sessions;
    g_autofree char *system = has_run ? environment_of_system(&workshop->sandbox) : NULL;
    *is_steady = !has_run || g_str_equal(system, job.system);
    report_conclude(job.report);
    return g_steal_pointer(&job.report);
}

json_t *weigh(Workshop *workshop, const Weighing *weighing, GError **error)
{
    /* An upgrade in mid-job may have shown each side another compiler or library. */
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bool is_steady = false;
        g_autoptr(json_t) report = weigh_once(workshop, weighing, &is_steady, error);
        if (!report || is_steady)
            return g_steal_pointer(&report);
    }
    return fail_null(error, ERROR_UNAVAILABLE,
                     "this machine's toolchains or libraries keep changing while it measures");
}
