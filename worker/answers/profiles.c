/* profiles.c - the short questions about one or two profiles. */
#include "worker/answers/answers.h"
#include "worker/engines/engine.h"
#include "worker/explain/blame/blame.h"
#include "worker/explain/blame/marks.h"
#include "worker/explain/blame/packed_diff.h"
#include "worker/explain/likeness.h"
#include "worker/explain/sizes.h"
#include "worker/explain/stand_ins.h"
#include "worker/explain/steps.h"

static Profile *read_profile(const json_t *facts, SideName side, GError **error)
{
    g_autoptr(GBytes) paper = inside_paper(side);
    Profile *profile = engine_named(json_get_text(facts, "engine"))->read_profile(paper);
    return profile ? profile : fail_null(error, ERROR_INVALID, "a profile is damaged");
}

static Execution *read_execution(const json_t *facts, SideName side, GError **error)
{
    g_autoptr(Profile) profile = read_profile(facts, side, error);
    return profile ? execution_new(profile, inside_launcher(side)) : NULL;
}

bool read_executions(const json_t *facts, const Execution *executions[2], GError **error)
{
    executions[SIDE_BASE] = executions[SIDE_HEAD] = read_execution(facts, SIDE_HEAD, error);
    if (executions[SIDE_HEAD] && json_get_flag(facts, "has_base"))
        executions[SIDE_BASE] = read_execution(facts, SIDE_BASE, error);
    return executions[SIDE_BASE] != NULL;
}

Changes *read_changes(void)
{
    g_autoptr(GBytes) paper = inside_paper(2);
    return changes_new(diff_unpack(paper));
}

json_t *answer_files(json_t *facts, GError **error)
{
    g_autoptr(Profile) profile = read_profile(facts, SIDE_HEAD, error);
    json_t *paths = profile ? json_array() : NULL;
    for (guint i = 0; paths && i < profile->files->len; i++)
        json_array_append_new(paths, wire_pack_text(((CodeFile *)profile->files->pdata[i])->path));
    return paths;
}

json_t *answer_stand_in(json_t *facts, GError **error)
{
    const Execution *execution = read_execution(facts, SIDE_HEAD, error);
    if (!execution)
        return NULL;

    g_auto(GStrv) different = wire_unpack_texts(json_object_get(facts, "different"));
    g_auto(GStrv) programs = wire_unpack_texts(json_object_get(facts, "programs"));
    return json_pack("{so so}", "library",
                     json_text(find_stand_in(execution, (const char *const *)different)), "program",
                     json_text(find_system_program(execution, (const char *const *)programs)));
}

/* A count or null for each event. */
json_t *answer_tally(json_t *facts, GError **error)
{
    const Execution *execution = read_execution(facts, SIDE_HEAD, error);
    if (!execution)
        return NULL;

    Tally tally = { 0 };
    execution_tally(execution, &tally);

    json_t *counts = json_array();
    events_foreach(ALL_EVENTS, event)
        json_array_append_new(counts, tally.known & ONLY(event)
                                          ? json_integer((json_int_t)tally.counts[event])
                                          : json_null());
    return counts;
}

json_t *answer_likeness(json_t *facts, GError **error)
{
    const Execution *executions[2];
    if (!read_executions(facts, executions, error))
        return NULL;

    g_autoptr(GHashTable) opened = wire_unpack_set(json_object_get(facts, "opened"));
    return json_pack("{sb}", "are_alike",
                     executions_are_alike(executions[SIDE_BASE], executions[SIDE_HEAD], opened));
}

/* For each built file that ran on both sides: its path, both sizes of its code and of its data,
 * and the head's digest or "". */
static json_t *list_sizes(const Execution *base, const Execution *head, bool wants_digests)
{
    json_t *sizes = json_array();

    for (guint i = 0; i < head->images->len; i++) {
        const Image *after = head->images->pdata[i], *before = execution_image(base, after->path);
        if (!image_is_built(after) || !before || !before->binary)
            continue;

        Sizes old = binary_sizes(before->binary), new = binary_sizes(after->binary);
        g_autofree char *digest = wants_digests ? binary_digest(after->binary) : g_strdup("");
        json_array_append_new(sizes, json_pack("[o f f f f s]", json_text(after->path),
                                               (double)old.code, (double)new.code, (double)old.data,
                                               (double)new.data, digest));
    }
    return sizes;
}

/* The files whose code ran and their sizes, and with "wants_marks" which changed lines ran. */
json_t *answer_overview(json_t *facts, GError **error)
{
    const Execution *executions[2];
    if (!read_executions(facts, executions, error))
        return NULL;

    const Execution *head = executions[SIDE_HEAD];
    json_t *paths = json_array();
    for (guint i = 0; i < head->images->len; i++)
        json_array_append_new(paths, wire_pack_text(((Image *)head->images->pdata[i])->path));

    Changes *changes = json_get_flag(facts, "wants_marks") ? read_changes() : NULL;
    if (changes)
        blame_note_reach(changes, head);
    return json_pack("{so so so*}", "images", paths, "sizes",
                     list_sizes(executions[SIDE_BASE], head, json_get_flag(facts, "wants_digests")),
                     "marks", changes ? marks_describe(changes) : NULL);
}
