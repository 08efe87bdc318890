#include "worker/steps/ground.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/steps/hazards.h"
#include "worker/steps/turns.h"

#define TREE_NOTE "tree"

/* A build on an overlay cannot rename the checkout's folders, so small trees do without one. */
static const TreeSize small_tree = { .entries = 3000, .bytes = 64 << 20 };

/* Once the project has moved further than this, it gets a new ground. */
static const TreeSize small_change = { .entries = 10000, .bytes = 256 << 20 };

static void finish(const Written *written, void *hazards)
{
    sandbox_hand_over_one(written->folder, written->name);
    g_atomic_int_or((guint *)hazards, hazards_in_file(written->folder_path, written->name,
                                                      written->bytes, written->size));
}

bool ground_check_out(const Job *job, const char *over, const char *tree, const char *layer,
                      GError **error)
{
    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    g_auto(Turn) turn = turn_take(job, NO_SEAT);
    guint hazards = 0;
    if (!sandbox_make_layer(layer, error) ||
        !source_check_out_over(job->weighing->source, over, tree, checkout,
                               job->workshop->sandbox.limits.disk, &(Finisher){ finish, &hazards },
                               error))
        return false;

    hazards_note(layer, hazards != 0);
    return true;
}

static bool lay(const Job *job, Side *side, const char *tree, GError **error)
{
    g_autofree char *key = digest_texts("ground", job->weighing->project, tree, NULL);
    g_autoptr(CacheEntry) ground = cache_hold_until_reboot(job->workshop->cache, key, error);
    if (!ground)
        return false;

    if (!cache_entry_is_filled(ground)) {
        job_progress(job, "checking out the %s", side->name);
        g_autoptr(CacheEntry) draft = cache_scratch(job->workshop->cache, error);
        if (!draft || !ground_check_out(job, NULL, tree, draft->content, error))
            return false;
        if (!cache_entry_fill(ground, draft) && !cache_entry_is_filled(ground))
            return fail_errno(error, "keeping a checkout");
    }

    side->ground = g_steal_pointer(&ground);
    side->ground_tree = g_strdup(tree);
    return true;
}

/* A layer over a ground needs its whiteouts, and they would hide what the fetch step made there. */
static bool clashes_with_fetch(const Job *job, const Side *side, const char *tree)
{
    if (!side->fetched)
        return false;

    g_autoptr(Contrasts) contrasts =
        source_contrast(job->weighing->source, tree, side->tree, CHECKOUT_INSIDE, NULL);
    g_autoptr(GList) paths = contrasts ? g_hash_table_get_keys(contrasts) : NULL;
    for (const GList *path = paths; path; path = path->next)
        if (files_exist_within(side->fetched->layer->content, path->data))
            return true;
    return !contrasts;
}

static void take_the_bases(const Job *job, Side *head)
{
    if (!job->base.ground || clashes_with_fetch(job, head, job->base.ground_tree))
        return;

    head->ground = cache_entry_share(job->base.ground);
    head->ground_tree = g_strdup(job->base.ground_tree);
}

bool ground_choose(const Job *job, Side *side, GError **error)
{
    Source *source = job->weighing->source;
    ground_release(side);
    if (side->shuns_ground)
        return true;

    if (side == &job->head && job->base.build) {
        take_the_bases(job, side);
        return true;
    }
    if (job->weighing->fresh || source_change_fits(source, NULL, side->tree, small_tree))
        return true;

    g_autofree char *key = digest_texts("latest ground", job->weighing->project, NULL);
    g_autoptr(CacheEntry) index = cache_hold(job->workshop->cache, key, HOLD_SHARED, error);
    if (!index)
        return false;

    g_autofree char *latest = cache_entry_read_note(index, TREE_NOTE);
    if (latest && source_change_fits(source, latest, side->tree, small_change) &&
        !clashes_with_fetch(job, side, latest))
        return lay(job, side, latest, error);
    return lay(job, side, side->tree, error) &&
           cache_entry_write_note(index, TREE_NOTE, side->tree, error);
}

void ground_release(Side *side)
{
    g_clear_pointer(&side->ground, cache_entry_release);
    g_clear_pointer(&side->ground_tree, g_free);
}
