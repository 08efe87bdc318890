#include "worker/explain/blame/marks.h"

#include "worker/explain/source_text.h"

static Mark mark_of(const Changes *changes, const ChangedLine *line)
{
    if (changed_line_side(line) == SIDE_BASE)
        return MARK_NONE;
    if (line->reach == REACH_EXECUTED)
        return MARK_EXECUTED;
    if (line->reach == REACH_MISSED)
        return line->is_code ? MARK_MISSED : MARK_MISSED_PUNCTUATION;

    if (change_is_built(changes, line->change, SIDE_HEAD))
        return MARK_UNKNOWN;

    const char *path = change_path(line->change, SIDE_HEAD);
    bool could_run = path_is_compiled(path) && line->is_code && !line->change->is_inert;
    return changes->has_seen_lines && could_run ? MARK_UNBUILT : MARK_NONE;
}

json_t *marks_describe(const Changes *changes)
{
    g_autoptr(GString) reach = g_string_new(NULL);
    json_t *costs = json_array();
    for (guint i = 0; i < changes->lines->len; i++) {
        const ChangedLine *line = changes->lines->pdata[i];
        g_string_append_c(reach, (char)('0' + mark_of(changes, line)));

        const char *benchmark;
        json_t *cost;
        json_object_foreach(line->costs, benchmark, cost)
            json_array_append_new(costs, json_pack("[i s O]", i, benchmark, cost));
    }
    return json_pack("{ss so}", "reach", reach->str, "costs", costs);
}
