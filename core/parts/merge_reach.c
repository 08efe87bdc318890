/* merge_reach.c - a line was executed if any part executed it, and missed if all that know its file
 * missed it. The parts list the same patch, so their files, hunks and lines pair up by position. */
#include "core/parts/merge.h"

static bool knows_file(const json_t *file)
{
    const json_t *hunks = json_object_get(file, "hunks");

    for (size_t i = 0; i < json_array_size(hunks); i++)
        for (size_t j = 0; j < json_array_size(json_array_get(hunks, i)); j++)
            if (json_object_get(json_array_get(json_array_get(hunks, i), j), "executed"))
                return true;
    return !json_is_array(hunks);
}

static void merge_line(json_t *line, const json_t *other)
{
    if (json_get_flag(other, "executed"))
        json_object_set_new(line, "executed", json_true());
    else if (!json_get_flag(line, "executed") && !json_object_get(other, "executed"))
        json_object_del(line, "executed");

    json_t *costs = json_object_get(other, "costs");
    if (costs && json_object_update(json_object_get(line, "costs"), costs) < 0)
        json_object_set(line, "costs", costs);
}

static void merge_lines(const json_t *file, const json_t *other)
{
    size_t i, j;
    json_t *hunk, *line;

    json_array_foreach(json_object_get(file, "hunks"), i, hunk)
        json_array_foreach(hunk, j, line)
            merge_line(line, json_array_get(json_array_get(json_object_get(other, "hunks"), i), j));
}

/* From each file to its lines. */
static json_t *index_missed(const json_t *report)
{
    json_t *missed = json_object();

    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(report, "unexecuted"), index, entry)
        json_object_set(missed, json_get_text(entry, "file"), json_object_get(entry, "lines"));
    return missed;
}

/* Both are in rising order. */
static json_t *intersect(const json_t *one, const json_t *other)
{
    json_t *both = json_array();

    for (size_t i = 0, j = 0; i < json_array_size(one) && j < json_array_size(other);) {
        json_int_t a = json_integer_value(json_array_get(one, i));
        json_int_t b = json_integer_value(json_array_get(other, j));
        if (a == b)
            json_array_append_new(both, json_integer(a));
        i += a <= b;
        j += b <= a;
    }
    return both;
}

void report_merge_reach(json_t *whole, const json_t *report)
{
    json_t *files = json_object_get(whole, "diff"), *unexecuted = json_array();
    const json_t *others = json_object_get(report, "diff");
    g_autoptr(json_t) missed = index_missed(whole), missed_too = index_missed(report);

    for (size_t i = 0; i < MAX(json_array_size(files), json_array_size(others)); i++) {
        json_t *file = json_array_get(files, i), *other = json_array_get(others, i);
        const char *path = json_get_text(file ? file : other, "head");
        const json_t *lines = json_object_get(missed, path),
                     *more = json_object_get(missed_too, path);

        if (!file || (other && !knows_file(file))) {
            lines = more;
            json_array_remove(files, i);
            json_array_insert(files, i, other);
        } else if (other && knows_file(other)) {
            merge_lines(file, other);
        } else {
            more = lines;
        }

        g_autoptr(json_t) left = intersect(lines, more);
        if (json_array_size(left) > 0)
            json_array_append_new(unexecuted,
                                  json_pack("{sO sO}", "file",
                                            json_object_get(json_array_get(files, i), "head"),
                                            "lines", left));
    }
    json_object_set_new(whole, "unexecuted", unexecuted);
}
