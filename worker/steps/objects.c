#include "worker/steps/objects.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/disk/room.h"
#include "worker/disk/seal.h"
#include "worker/steps/hazards.h"

/* A layer's note: the one tree that has written it, or one of these. */
#define NO_WRITERS "none"
#define WRITERS_NOTE "writers"
#define MANY_WRITERS "many"

#define SEAL_NOTE "seal"

static char *seal_tools(const CacheEntry *entry)
{
    g_autofree char *tools = g_build_filename(entry->content, "tools", NULL);
    return seal_until_reboot(tools);
}

/* ccache checks its entries. Go and rustc trust theirs, so those stay only while they are as the
 * last build left them. */
static bool mend(const CacheEntry *entry, GError **error)
{
    g_autofree char *kept = cache_entry_read_note(entry, SEAL_NOTE), *seal = seal_tools(entry);
    g_autofree char *tools = g_build_filename(entry->content, "tools", NULL);
    if (g_strcmp0(kept, seal) != 0)
        files_remove(tools);
    return sandbox_make_cache(entry->content, error);
}

/* While another build has the entry, it is changing for good reason. */
static bool mend_if_unused(const char *cache, const char *key, GError **error)
{
    g_autoptr(CacheEntry) entry = cache_hold(cache, key, HOLD_ALONE, error);
    return entry && (!cache_entry_is_filled(entry) || mend(entry, error));
}

static CacheEntry *hold_entry(const Job *job, const char *kind, const char *name, Hold hold,
                              GError **error)
{
    const char *cache = job->workshop->cache;
    g_autofree char *key = digest_texts("objects", job->weighing->project, kind, name, NULL);
    if (name && !mend_if_unused(cache, key, error))
        return NULL;

    g_autoptr(CacheEntry) entry =
        name ? cache_hold(cache, key, hold, error) : cache_scratch(cache, error);
    if (!entry || cache_entry_is_filled(entry))
        return g_steal_pointer(&entry);

    g_autoptr(CacheEntry) draft = cache_scratch(cache, error);
    if (!draft || !sandbox_make_cache(draft->content, error))
        return NULL;
    if (cache_entry_fill(entry, draft))
        cache_entry_jot_note(entry, WRITERS_NOTE, NO_WRITERS, NULL);
    return g_steal_pointer(&entry);
}

/* Before the build, so that one which is killed leaves its mark too. */
static bool sign_layer(const CacheEntry *layer, Side *side, GError **error)
{
    g_autofree char *writers = cache_entry_read_note(layer, WRITERS_NOTE);
    side->is_reusable = g_strcmp0(writers, NO_WRITERS) == 0 || g_strcmp0(writers, side->tree) == 0;
    return cache_entry_jot_note(layer, WRITERS_NOTE, side->is_reusable ? side->tree : MANY_WRITERS,
                                error);
}

static bool hold_caches(const Job *job, Side *side, Objects *objects, GError **error)
{
    objects->shared = hold_entry(job, "shared", "", HOLD_SHARED, error);
    bool is_trusted =
        side == &job->base && job->weighing->sides->base_is_trusted && !side->goes_by_head;
    if (!objects->shared || is_trusted)
        return objects->shared != NULL;

    g_autofree char *build = job_build_key(job, side);
    objects->layer = side == &job->base
                         ? hold_entry(job, "build", build, HOLD_ALONE, error)
                         : hold_entry(job, "review", job->weighing->review, HOLD_ALONE, error);
    return objects->layer && sign_layer(objects->layer, side, error);
}

/* The shared cache is always the last one used, so it has a limit of its own. */
static void measure_caches(const Job *job, const Objects *objects)
{
    const CacheEntry *written = objects->layer ? objects->layer : objects->shared;
    guint64 limit = job->workshop->sandbox.limits.cache / 4;
    if (cache_entry_measure(written) <= limit || written != objects->shared)
        return;

    g_autofree char *size = g_strdup_printf("%" G_GUINT64_FORMAT "Ki", limit / 1024 * 3 / 4);
    const char *command[] = { "ccache", "--trim-dir",    written->content, "--trim-max-size",
                              size,     "--trim-method", "mtime",          NULL };
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                 NULL, NULL, NULL, NULL, NULL, NULL);
    cache_entry_measure(written);
}

/* What was written to a full disk stays without a seal, and so goes before the next build. */
static void seal_written(const Objects *objects)
{
    const CacheEntry *written = objects->layer ? objects->layer : objects->shared;
    g_autofree char *seal = seal_tools(written);
    if (room_in(written->folder) != ROOM_NONE)
        cache_entry_jot_note(written, SEAL_NOTE, seal, NULL);
}

bool objects_hold(Objects *objects, const Job *job, Side *side, const char *layer, GError **error)
{
    objects->job = job;
    objects->cache.leaves_go_at_home = recipe_runs_go(side->recipe);
    if (job->weighing->fresh)
        return true;
    if (!hold_caches(job, side, objects, error))
        return false;

    bool has_hazards = side->generates_hazards || hazards_in_layer(layer);
    for (guint i = 0; i < side->stack.count; i++)
        has_hazards |= hazards_in_layer(side->stack.layers[i]);

    objects->cache.shared = objects->shared->content;
    objects->cache.layer = objects->layer ? objects->layer->content : NULL;
    objects->cache.name_space = job->machine;
    objects->cache.serves_go = !has_hazards;
    return true;
}

static bool has_go_cache(const char *cache, const char *name_space)
{
    g_autofree char *go = g_strconcat("tools/" GO_CACHE_PREFIX, name_space, NULL);
    return cache && files_exist_within(cache, go);
}

bool objects_serve_go(const Objects *objects)
{
    const CompilerCache *cache = &objects->cache;
    return cache->serves_go && !cache->leaves_go_at_home &&
           (has_go_cache(cache->shared, cache->name_space) ||
            has_go_cache(cache->layer, cache->name_space));
}

bool objects_may_have_misled(const Objects *objects, const char *layer, const Looks *looks)
{
    return objects_serve_go(objects) &&
           (hazards_were_generated(layer) || (looks && hazards_may_have_passed(looks)));
}

void objects_release(Objects *objects)
{
    if (objects->cache.shared) {
        measure_caches(objects->job, objects);
        seal_written(objects);
    }
    g_clear_pointer(&objects->shared, cache_entry_release);
    g_clear_pointer(&objects->layer, cache_entry_release);
}
