#include "worker/steps/reuse.h"

#include "worker/disk/files.h"
#include "worker/steps/checks.h"

#include <string.h>

/* Another worker may be writing a memo of fewer repeats, so those are in the name of its looks. */
static char *memo_file(const Match *match, const char *part, size_t repeats)
{
    return g_strdup_printf("%s/%s-%s-%zu", match->job->base.build->content, match->base_counts.key,
                           part, repeats);
}

static json_t *read_facts(const Match *match)
{
    g_autofree char *file = memo_file(match, "facts", 0), *text = NULL;
    return g_file_get_contents(file, &text, NULL, NULL) ? json_parse(text, strlen(text), NULL)
                                                        : NULL;
}

static void recall_looks(const Match *match, const char *part, Looks *looks)
{
    g_autofree char *file = memo_file(match, part, match->watched);
    g_autoptr(Looks) saved = looks_load(file);
    looks_add(looks, saved);
}

/* Returns the memo's facts, or NULL if there is none. */
static json_t *recall(Match *match)
{
    json_t *facts = read_facts(match);
    if (!facts)
        return NULL;

    match->watched = json_get_integer(facts, "repeats");
    recall_looks(match, "run", match->base.looks);
    recall_looks(match, "setup", match->base.setup_looks);
    match->base.first = (Ending){ .wall_time = json_get_integer(facts, "wall_time"),
                                  .cpu_time = json_get_integer(facts, "cpu_time"),
                                  .max_rss = json_get_integer(facts, "max_rss") };
    return facts;
}

static json_t *describe_base(const Match *match)
{
    const Ending *first = &match->base.first;
    const Series *series = &match->base_counts;
    return json_pack("{sI sI sI sI sb}", "repeats", (json_int_t)series->watched, "wall_time",
                     (json_int_t)first->wall_time, "cpu_time", (json_int_t)first->cpu_time,
                     "max_rss", (json_int_t)first->max_rss, "threaded", series->first.is_threaded);
}

/* The facts go last, since they vouch for the looks. */
void reuse_keep_memo(const Match *match)
{
    if (match->job->weighing->fresh || match->base.failure || match->incomparable ||
        match->watched >= MIN_REPEATS || match->base_counts.watched <= match->watched)
        return;

    g_autofree char *run = memo_file(match, "run", match->base_counts.watched);
    g_autofree char *setup = memo_file(match, "setup", match->base_counts.watched);
    g_autofree char *file = memo_file(match, "facts", 0);
    g_autoptr(json_t) facts = describe_base(match);
    g_autofree char *text = json_print(facts);

    if (looks_save(match->base.looks, run) && looks_save(match->base.setup_looks, setup))
        files_replace(file, text, strlen(text));
}

static bool sees_no_difference(const Match *match)
{
    const Job *job = match->job;
    bool has_new_limit = job->is_tightened[STEP_SETUP] || job->is_tightened[STEP_RUN];
    return !job->weighing->fresh && !has_new_limit && job->workshop->engine->keeps_trail &&
           !match->base.failure && !looks_meet(match->base.looks, job->contrasts, NULL) &&
           !looks_meet(match->base.setup_looks, job->contrasts, NULL);
}

static bool has_watched_counts(const Match *match)
{
    return match->watched >= MIN_REPEATS && match->base_counts.length >= MIN_REPEATS;
}

static bool give_to_head(Match *match, const json_t *facts, GError **error)
{
    match->is_reused = true;
    match->head_counts.is_hearsay = !match->job->weighing->sides->base_is_trusted;
    match->head_counts.first.is_threaded = json_get_flag(facts, "threaded");
    json_decref(match->head_counts.first.resolutions);
    match->head_counts.first.resolutions = json_incref(match->base_counts.first.resolutions);
    return count_as_the_base(match, error);
}

bool reuse_try_base(Match *match, GError **error)
{
    g_autoptr(json_t) known = recall(match);

    /* The benchmark may be running the system's copy of a binary, which only a profile shows. */
    if (has_watched_counts(match) && sees_no_difference(match) && !may_have_stand_in(match->job))
        return give_to_head(match, known, error);

    const char *const *watched = (const char *const *)match->job->different;
    if (!trial_set_up(&match->base, error) ||
        (!known && !trial_try(&match->base, watched, match->opened, error)))
        return false;
    if (!sees_no_difference(match))
        return true;

    /* Each repeat has other luck, and may look elsewhere. So stored ones do not serve. */
    if (!has_watched_counts(match))
        series_copy(&match->base_counts, &match->base_counts, 0);
    job_progress(match->job, "counting %s", match->name);
    if (!series_extend_with_profile(&match->base_counts, MIN_REPEATS, error))
        return false;

    g_autoptr(json_t) facts = describe_base(match);
    return !sees_no_difference(match) || give_to_head(match, facts, error);
}
