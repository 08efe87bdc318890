#include "worker/steps/build.h"

#include "core/digest.h"
#include "worker/files.h"
#include "worker/steps/assembler_inputs.h"

#include <stdio.h>

/* A layer's note: the one tree that has written it, or this. */
#define WRITERS_NOTE "writers"
#define MANY_WRITERS "many"

typedef struct {
    CacheEntry *shared, *layer;
} Caches;

static void caches_clear(Caches *caches)
{
    g_clear_pointer(&caches->shared, cache_entry_release);
    g_clear_pointer(&caches->layer, cache_entry_release);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Caches, caches_clear)

static CacheEntry *hold_objects(const Job *job, const char *kind, const char *name, Hold hold,
                                GError **error)
{
    const char *cache = job->workshop->cache;
    g_autofree char *key = digest_texts(job->weighing->project, kind, name, NULL);
    g_autoptr(CacheEntry) entry =
        name ? cache_hold(cache, key, hold, error) : cache_scratch(cache, error);
    if (!entry || g_file_test(entry->content, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&entry);

    if (!files_make_folder(entry->content, error))
        return NULL;
    sandbox_hand_over(entry->content);
    return g_steal_pointer(&entry);
}

/* Before the build, so that one which is killed leaves its mark too. */
static bool sign_layer(const CacheEntry *layer, Side *side, GError **error)
{
    g_autofree char *writers = cache_entry_read_note(layer, WRITERS_NOTE);
    side->is_reusable = !writers || g_str_equal(writers, side->tree);
    return cache_entry_write_note(layer, WRITERS_NOTE,
                                  side->is_reusable ? side->tree : MANY_WRITERS, error);
}

static bool hold_caches(const Job *job, Side *side, Caches *caches, GError **error)
{
    caches->shared = hold_objects(job, "shared", "", HOLD_SHARED, error);
    if (!caches->shared || (side == &job->base && job->weighing->sides->base_is_trusted))
        return caches->shared != NULL;

    caches->layer = side == &job->base
                        ? hold_objects(job, "tree", side->tree, HOLD_ALONE, error)
                        : hold_objects(job, "review", job->weighing->review, HOLD_ALONE, error);
    return caches->layer && sign_layer(caches->layer, side, error);
}

/* The shared cache is always the last one used, so it has a limit of its own. */
static void measure_caches(const Job *job, const Caches *caches)
{
    const CacheEntry *written = caches->layer ? caches->layer : caches->shared;
    guint64 limit = job->workshop->sandbox.limits.cache / 4;
    if (!written || cache_entry_measure(written) <= limit || written != caches->shared)
        return;

    g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT "Ki", limit / 1024 * 3 / 4);
    const char *command[] = { "ccache", "--trim-dir",    written->content, "--trim-max-size",
                              size,     "--trim-method", "mtime",          NULL };
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                 NULL, NULL, NULL, NULL, NULL, NULL);
    cache_entry_measure(written);
}

/* These two return false for the machine's fault, and clear `is_built` for the tree's. */
static bool run_build(const Job *job, Side *side, const char *layer, bool *is_built, GError **error)
{
    job_progress(job, "building the %s", side->name);

    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    bool uses_caches = !job->weighing->fresh && !checkout_has_assembler_inputs(checkout);

    g_auto(Caches) caches = { 0 };
    if (uses_caches && !hold_caches(job, side, &caches, error))
        return false;

    g_auto(Session) session = job_step_session(job, STEP_BUILD);
    session.writes_to = layer;
    job_log(job, &session, "building the %s", side->name);
    session.compiler_cache = &(CompilerCache){
        .shared = caches.shared ? caches.shared->content : NULL,
        .layer = caches.layer ? caches.layer->content : NULL,
        .name_space = job->machine,
    };

    g_auto(Ending) ending = { 0 };
    bool has_run = session_start(&session, job->scratch->folder, error) &&
                   session_run_line(&session, side->recipe->build, &ending, error);
    measure_caches(job, &caches);

    if (ending.failure) {
        g_autofree char *reason = g_strdup_printf("the %s's build %s", side->name, ending.failure);
        job_add_failure(job, side, reason, &session);
        *is_built = false;
    }
    return has_run;
}

static bool check_out(const Job *job, const Side *side, const char *layer, bool *is_built,
                      GError **error)
{
    job_progress(job, "checking out the %s", side->name);

    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    g_autoptr(GError) cause = NULL;
    *is_built = sandbox_make_layer(layer, &cause) &&
                source_check_out(job->weighing->source, side->tree, checkout,
                                 job->workshop->sandbox.limits.disk, &cause);

    if (*is_built) {
        sandbox_hand_over(layer);
    } else if (error_is_refusal(cause)) {
        g_prefix_error(&cause, "the %s cannot be checked out: ", side->name);
        job_add_failure(job, side, cause->message, NULL);
    } else {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    return true;
}

static bool build_anew(const Job *job, Side *side, GError **error)
{
    g_autoptr(CacheEntry) build = cache_scratch(job->workshop->cache, error);
    bool is_built = false;

    gint64 start = g_get_monotonic_time();
    if (!build || !check_out(job, side, build->content, &is_built, error))
        return false;
    job_add_time(job, "check_out", start);

    start = g_get_monotonic_time();
    if (is_built && side->recipe->build && !run_build(job, side, build->content, &is_built, error))
        return false;
    job_add_time(job, "build", start);

    if (is_built)
        side->build = g_steal_pointer(&build);
    return true;
}

/* Unsynced files may be empty after a crash, so a kept build is good for this boot only. */
static char *kept_build_key(const Job *job, const Side *side)
{
    g_autofree char *boot = NULL;
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);

    g_autofree char *key = job_build_key(job, side);
    return digest_texts("build", key, boot, NULL);
}

/* Times are never stored, so each review needs the base's build again. */
static bool build_base(const Job *job, Side *side, GError **error)
{
    g_autofree char *key = kept_build_key(job, side);
    g_autoptr(CacheEntry) kept = cache_hold(job->workshop->cache, key, HOLD_SHARED, error);
    if (!kept)
        return false;

    if (!g_file_test(kept->content, G_FILE_TEST_IS_DIR)) {
        if (!build_anew(job, side, error))
            return false;
        if (!side->build || rename(side->build->content, kept->content) != 0)
            return true;

        cache_entry_release(side->build);
        cache_entry_measure(kept);
    }

    side->build = g_steal_pointer(&kept);
    return true;
}

bool build_side(const Job *job, Side *side, GError **error)
{
    side->is_reusable = true;

    if (side == &job->base && !job->weighing->fresh)
        return build_base(job, side, error);
    return build_anew(job, side, error);
}
