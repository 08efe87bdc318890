#include "worker/steps/dependencies.h"

#include "core/digest.h"
#include "worker/disk/files.h"
#include "worker/source/paths.h"
#include "worker/steps/ground.h"
#include "worker/steps/submodules.h"

#include <string.h>
#include <sys/xattr.h>

/* Fetches this close together are taken to have found the same. */
#define MOMENT_SECONDS 600

/* One for each side, and one more after a renewal that was cut short. */
#define MAX_RENEWALS 3

/* One tree's fetch. */
typedef struct {
    const Job *job;
    const Side *side; /* Whose failure it would be. */
    const char *tree;
    char *inputs;       /* A digest of the step and of the files that it names. */
    const char *beside; /* Names two fetches, if it is to replace the older. */
} Want;

static void want_clear(Want *want)
{
    g_free(want->inputs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Want, want_clear)

static bool is_same_step(const Recipe *recipe, const Recipe *other)
{
    if (!other)
        return false;

    g_autofree char *one = fetch_step_digest(&recipe->fetch),
                    *two = fetch_step_digest(&other->fetch);
    return g_str_equal(one, two);
}

static GStrv list_inputs(const Job *job, const Side *side, const char *tree, GError **error)
{
    GStrv patterns = side->recipe->fetch.inputs;
    return source_match_paths(job->weighing->source, tree, patterns ? patterns : (char *[]){ NULL },
                              error);
}

static bool tries_new_limits(const Job *job, const Side *side)
{
    return side == &job->head && job->is_tightened[STEP_FETCH];
}

static bool want_start(Want *want, const Job *job, const Side *side, const char *tree,
                       GError **error)
{
    *want = (Want){ job, side, tree, fetch_step_digest(&side->recipe->fetch), NULL };
    g_auto(GStrv) paths = list_inputs(job, side, tree, error);

    for (GStrv path = paths; path && *path; path++) {
        g_autofree char *before = want->inputs;
        g_autofree char *state =
            source_describe_path(job->weighing->source, tree, *path, SIGHT_ALL);
        want->inputs = digest_texts(before, *path, state, NULL);
    }
    return paths != NULL;
}

/* With --fresh, the two sides may still share a layer: what is not pinned could move in between. */
static char *make_key(const Want *want, bool is_shared)
{
    const Job *job = want->job;
    const char *own = job->weighing->review ? job->weighing->review : job->head.tree;
    GStrv variables = job->workshop->sandbox.fetch_variables;
    g_autofree char *settings = variables ? g_strjoinv("\n", variables) : g_strdup("");

    const Limits *limits = &job->sandboxes[STEP_FETCH].limits;
    g_autofree char *tried =
        tries_new_limits(job, want->side)
            ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)limits, sizeof *limits)
            : g_strdup("");

    return digest_texts("fetch", job->weighing->project, job->system, settings, want->inputs, tried,
                        job->weighing->fresh ? job->scratch->folder : "", is_shared ? NULL : own,
                        want->beside, NULL);
}

static Fetched *find(const Want *want, bool is_shared)
{
    g_autofree char *key = make_key(want, is_shared);
    return fetched_find(
        &(FetchPlace){ want->job->workshop->cache, key, want->job->weighing->source, want->tree });
}

/* Leaves `written` NULL if the command fails. */
static bool run_command(const Want *want, const char *checkout, Looks *looks, CacheEntry **written,
                        GError **error)
{
    const Job *job = want->job;
    g_autoptr(CacheEntry) layer = cache_scratch(job->workshop->cache, error);
    if (!layer || !sandbox_make_layer(layer->content, error))
        return false;

    g_auto(Session) session = job_step_session(job, STEP_FETCH);
    stack_push(&session.stack, checkout);
    session.writes_to = layer->content;
    session.compiler_cache = &(const CompilerCache){ 0 };
    session.is_fetch = true;
    session.looks = looks;
    job_log(job, &session, "fetching for the %s", want->side->name);

    g_auto(Ending) ending = { 0 };
    if (!session_start(&session, job->scratch->folder, error) ||
        !session_run_line(&session, want->side->recipe->fetch.run, &ending, error))
        return false;

    if (looks && looks->was_disturbed) {
        looks->is_unsure = true;
        return run_command(want, checkout, NULL, written, error);
    }
    if (ending.failure) {
        g_autofree char *reason =
            g_strdup_printf("the %s's fetch %s", want->side->name, ending.failure);
        job_add_failure(job, want->side, reason, &session);
    } else {
        *written = g_steal_pointer(&layer);
    }
    return true;
}

/* Leaves `fetched` NULL if the command fails. */
static bool fetch_anew(const Want *want, bool is_shared, Fetched **fetched, GError **error)
{
    const Job *job = want->job;
    job_progress(job, "fetching for the %s", want->side->name);

    g_autoptr(CacheEntry) checkout = cache_scratch(job->workshop->cache, error);
    g_autoptr(Looks) looks = looks_new();
    CacheEntry *written = NULL;
    if (!checkout || !ground_check_out(job, NULL, want->tree, checkout->content, error) ||
        !run_command(want, checkout->content, looks, &written, error))
        return false;
    if (!written)
        return true;

    g_autofree char *key = make_key(want, is_shared);
    FetchPlace place = { job->workshop->cache, key, job->weighing->source, want->tree };
    *fetched = fetched_keep(&place, written, looks, error);
    return *fetched != NULL;
}

/* The default branch may fetch just what an untrusted base needs. */
static bool fetch_for_trusted(const Want *want, bool *has_failed, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Graft) graft = submodules_graft_trusted(want->job, &cause);
    if (g_error_matches(cause, TARE_ERROR, ERROR_OUTAGE))
        return fail(error, ERROR_OUTAGE, "%s", cause->message);

    g_auto(Want) trusted = { 0 };
    if (!graft || !want_start(&trusted, want->job, want->side, graft->tree, NULL) ||
        !g_str_equal(trusted.inputs, want->inputs))
        return true;

    g_autoptr(Fetched) fetched = find(&trusted, true);
    bool can_go_on = fetched || fetch_anew(&trusted, true, &fetched, error);
    *has_failed = !fetched;
    return can_go_on;
}

static char *find_changed_input(const Job *job, const Side *side)
{
    g_auto(GStrv) before = list_inputs(job, side, job->base.tree, NULL);
    g_auto(GStrv) after = list_inputs(job, side, side->tree, NULL);

    for (GStrv path = job->changed; before && after && *path; path++)
        if (g_strv_contains((const char *const *)before, *path) ||
            g_strv_contains((const char *const *)after, *path))
            return g_strdup(*path);
    return fetched_find_difference(job->base.fetched, job->weighing->source, job->base.tree,
                                   side->tree);
}

static char *explain_need(const Job *job, const Side *side)
{
    if (tries_new_limits(job, side))
        return g_strdup("the patch tightens the limits of the fetch step");

    bool has_same_step = is_same_step(side->recipe, job->rules);
    g_autofree char *path =
        has_same_step && job->base.fetched ? find_changed_input(job, side) : NULL;
    return path ? g_strdup_printf("the patch changes %s, which the fetch step depends on", path)
                : g_strdup_printf("the %s's fetch step %s than the default branch's", side->name,
                                  has_same_step ? "has other inputs" : "is another");
}

static void ask_for_approval(const Job *job, const Side *side, const char *cause)
{
    g_autofree char *reason = g_strdup_printf(
        "%s; that step has the network, so a maintainer must approve this revision: comment "
        "'/tare run' on the review, or rerun it on its page or by POST /api/v1/revisions/ID/rerun",
        cause);
    job_add_failure(job, side, reason, NULL);
}

static bool has_trusted_fetch(const Job *job, const Side *side)
{
    return is_same_step(side->recipe, job->rules) &&
           g_str_equal(side->committed_tree, job->weighing->sides->trusted_tree);
}

static bool obtain(const Job *job, Side *side, GError **error)
{
    g_auto(Want) want = { 0 };
    if (!want_start(&want, job, side, side->tree, error))
        return false;

    const Sides *sides = job->weighing->sides;
    bool has_trusted_step = is_same_step(side->recipe, job->rules);
    bool is_trusted = has_trusted_fetch(job, side);
    if ((side->fetched = find(&want, true)) ||
        (!is_trusted && (side->fetched = find(&want, false))))
        return true;
    if (is_trusted || job->weighing->is_approved)
        return fetch_anew(&want, is_trusted, &side->fetched, error);

    bool has_failed = false;
    if (has_trusted_step && !sides->base_is_trusted &&
        !fetch_for_trusted(&want, &has_failed, error))
        return false;
    if (has_failed || (side->fetched = find(&want, true)))
        return true;

    g_autofree char *cause = explain_need(job, side);
    ask_for_approval(job, side, cause);
    return true;
}

bool dependencies_fetch(const Job *job, Side *side, GError **error)
{
    if (!side->recipe->fetch.run)
        return true;

    gint64 start = g_get_monotonic_time();
    bool can_go_on = obtain(job, side, error);
    job_add_time(job, "fetch", start);

    side->cannot_fetch = !side->fetched;
    return can_go_on;
}

/* NULL if the two fetches go together. */
static Side *find_outdated(Job *job)
{
    const Fetched *base = job->base.fetched, *head = job->head.fetched;
    if (!base || !head || ABS(head->made - base->made) <= MOMENT_SECONDS ||
        g_str_equal(base->digest, head->digest))
        return NULL;
    return base->made < head->made ? &job->base : &job->head;
}

static bool renew(const Job *job, Side *side, GError **error)
{
    g_auto(Want) want = { 0 };
    if (!want_start(&want, job, side, side->tree, error))
        return false;

    const Fetched *base = job->base.fetched, *head = job->head.fetched;
    g_autofree char *pair = g_strdup_printf("%s %lld %s %lld", base->digest, (long long)base->made,
                                            head->digest, (long long)head->made);
    want.beside = pair;

    bool can_go_on = true;
    Fetched *anew = find(&want, false);
    if (!anew && (job->weighing->is_approved || has_trusted_fetch(job, side)))
        can_go_on = fetch_anew(&want, false, &anew, error);
    else if (!anew)
        ask_for_approval(job, side,
                         "the two sides' dependencies were fetched at different times, so the "
                         "fetch step must run again");

    fetched_free(side->fetched);
    side->fetched = anew;
    side->cannot_fetch = !anew;
    return can_go_on;
}

/* Renewing one may leave the other behind. */
bool dependencies_align(Job *job, GError **error)
{
    Side *side;
    for (int round = 0; round < MAX_RENEWALS && (side = find_outdated(job)); round++)
        if (!renew(job, side, error))
            return false;
    return true;
}

typedef struct {
    const char *fetched, *checkout;
} Layers;

static bool uncover_entry(const FTSENT *entry, void *data)
{
    const Layers *layers = data;
    g_autofree char *above =
        g_strconcat(layers->checkout, entry->fts_path + strlen(layers->fetched), NULL);

    struct stat status;
    if (lstat(above, &status) != 0)
        return false;

    /* Overlayfs marks a folder that was deleted and made again. */
    if (entry->fts_info == FTS_D && S_ISDIR(status.st_mode) &&
        lgetxattr(entry->fts_path, "user.overlay.opaque", NULL, 0) < 0)
        return true;

    files_remove(above);
    return false;
}

void dependencies_uncover(const Side *side, const char *layer)
{
    g_autofree char *fetched =
        g_build_filename(side->fetched->layer->content, CHECKOUT_IN_LAYER, NULL);
    g_autofree char *checkout = g_build_filename(layer, CHECKOUT_IN_LAYER, NULL);
    files_walk(fetched, uncover_entry, &(Layers){ fetched, checkout });
}
