#include "worker/steps/stages.h"

#include "worker/steps/hazards.h"
#include "worker/steps/objects.h"
#include "worker/steps/turns.h"

/* In a layer, beside what the sandbox shows of it. */
#define LOOKS_FILE "looks"

/* The last stage's layer holds the others, so that the build is one entry of the cache. */
static char *layer_of(const CacheEntry *build, guint stage, guint count)
{
    return stage + 1 == count ? g_strdup(build->content)
                              : g_strdup_printf("%s/stage-%u", build->content, stage);
}

char *stages_make_layers(const CacheEntry *build, guint count, GError **error)
{
    for (guint stage = count; stage-- > 0;) {
        g_autofree char *layer = layer_of(build, stage, count);
        if (!sandbox_make_layer(layer, error))
            return NULL;
    }
    return layer_of(build, 0, count);
}

GPtrArray *stages_list_layers(const CacheEntry *build)
{
    GPtrArray *layers = g_ptr_array_new_with_free_func(g_free);
    for (;;) {
        g_autofree char *layer = layer_of(build, layers->len, G_MAXUINT);
        if (!g_file_test(layer, G_FILE_TEST_IS_DIR))
            break;
        g_ptr_array_add(layers, g_steal_pointer(&layer));
    }

    g_ptr_array_add(layers, g_strdup(build->content));
    return layers;
}

guint stages_count_blind(const GPtrArray *layers, Contrasts *contrasts)
{
    guint count = 0;
    for (; count < layers->len; count++) {
        g_autofree char *file = g_build_filename(layers->pdata[count], LOOKS_FILE, NULL);
        g_autoptr(Looks) looks = looks_load(file);
        if (!looks || looks_meet(looks, contrasts, NULL))
            break;
    }
    return count;
}

typedef struct {
    const Job *job;
    const Side *side;
    Attempt *attempt;
    Objects objects;
    Looks *looks; /* Of all its stages, or NULL if nobody needs them. */
    Stack stack;
    guint64 spent;
    bool moves_lower_folder;

    Session session; /* The last stage's. */
    Ending ending;
} Run;

static void run_clear(Run *run)
{
    session_clear(&run->session);
    ending_clear(&run->ending);
    objects_release(&run->objects);
    g_clear_pointer(&run->looks, looks_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean is_moved_folder(void *path, void *look, void *stack)
{
    if (!(GPOINTER_TO_UINT(look) & LOOK_MOVE))
        return false;

    g_autoptr(GString) real = g_string_new(NULL);
    return S_ISDIR(stack_find(stack, path, real).status.st_mode) && g_str_equal(real->str, path);
}

static bool run_stage(Run *run, const char *command, const char *layer, GError **error)
{
    session_clear(&run->session);
    ending_clear(&run->ending);
    g_autoptr(Looks) looks = run->looks ? looks_new() : NULL;

    Session *session = &run->session;
    *session = job_step_session(run->job, STEP_BUILD);
    session->stack = run->stack;
    session->writes_to = layer;
    session->weighed_folder = run->side->build->content;
    session->compiler_cache = &run->objects.cache;
    session->looks = looks;
    session->spent = run->spent;
    job_log(run->job, session, "building the %s", run->side->name);

    if (!session_start(session, run->job->scratch->folder, error) ||
        !session_run_line(session, command, &run->ending, error))
        return false;

    run->spent += run->ending.wall_time;
    run->moves_lower_folder |=
        looks && g_hash_table_find(looks->paths, is_moved_folder, &run->stack);
    stack_push(&run->stack, layer);
    if (!looks)
        return true;

    looks_add(run->looks, looks);
    run->attempt->was_disturbed |= looks->was_disturbed && run->attempt->is_watched;
    run->looks->was_disturbed |= looks->was_disturbed;

    g_autofree char *file = g_build_filename(layer, LOOKS_FILE, NULL);
    if (run->attempt->is_watched)
        looks_save(looks, file);
    return true;
}

static bool may_have_been_misled(const Run *run)
{
    guint lowest = run->side->stack.count - run->side->reused_stages;

    for (guint i = lowest; i < run->stack.count; i++)
        if (objects_may_have_misled(&run->objects, run->stack.layers[i], run->looks))
            return true;
    return false;
}

static bool may_have_parted_links(const Run *run)
{
    Stack below = run->stack;
    below.count = run->side->stack.count + (run->side->reused_stages == 0);

    for (; below.count < run->stack.count; below.count++)
        if (stack_has_parted_links(&below, run->stack.layers[below.count]))
            return true;
    return false;
}

/* A stage may fail only for being one: a script may go on after a failure, a lower layer's folders
 * cannot be renamed, and its files fill the disk even if they are removed. */
static void judge(const Run *run, Side *side, bool is_through)
{
    Attempt *attempt = run->attempt;
    const Ending *ending = &run->ending;
    bool was_misled = may_have_been_misled(run);
    bool was_interfered_with = was_misled || attempt->was_disturbed;

    bool may_be_layers_fault =
        ending->failure ? !ending->was_stopped || ending->is_over_disk : run->moves_lower_folder;
    bool is_proof = (attempt->is_final || !may_be_layers_fault) &&
                    (ending->failure || (is_through && !may_have_parted_links(run)));

    side->generates_hazards |= was_misled;
    side->shuns_ground |= may_be_layers_fault && !was_interfered_with;
    attempt->is_void = was_interfered_with || !is_proof;
    attempt->has_failed = !attempt->is_void && ending->failure;

    if (attempt->has_failed) {
        g_autofree char *reason = g_strdup_printf("the %s's build %s", side->name, ending->failure);
        job_add_failure(run->job, side, reason, &run->session);
    }
}

bool stages_run(const Job *job, Side *side, Attempt *attempt, GError **error)
{
    g_autoptr(GPtrArray) layers = stages_list_layers(side->build);
    guint count = layers->len;

    g_auto(Run) run = { .job = job, .side = side, .attempt = attempt, .stack = side->stack };
    if (!objects_hold(&run.objects, job, side, layers->pdata[0], error))
        return false;
    if (attempt->is_watched || objects_serve_go(&run.objects))
        run.looks = looks_new();

    g_auto(Turn) turn = turn_take(job, ALL_SEATS);
    guint done = 0;
    for (; done < count && !run.ending.failure && !run.ending.leaves_more_than_files; done++)
        if (!run_stage(&run, attempt->stages[done], layers->pdata[done], error))
            return false;

    judge(&run, side, done == count);

    /* Once the build is kept, a note that is added to an inner layer would break its seal. */
    for (guint i = 1; attempt->is_watched && i + 1 < done; i++)
        hazards_in_layer(layers->pdata[i]);
    return true;
}
