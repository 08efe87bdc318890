#include "worker/steps/findings.h"

#include "core/metric.h"
#include "core/verdict/verdict.h"
#include "worker/explain/throughput/entry.h"

#define MAX_ITEMS 5000
#define MAX_DEPTH 8

static void take_note(json_t *report, json_t *note)
{
    report_add_note(report, "%s", json_string_value(note));
    json_decref(note);
}

typedef struct {
    const char *name;
    const char *texts[7];                       /* The members that each item must have as such. */
    void (*take)(json_t *report, json_t *item); /* NULL to just add it. */
} List;

static const List lists[] = {
    { "rows", { "benchmark", "metric", "unit", "better", "status" }, NULL },
    { "blame", { "benchmark", "metric" }, NULL },
    { "functions", { "benchmark", "function" }, NULL },
    { "calls", { "benchmark" }, NULL },
    { "loops", { "benchmark", "kind", "status", "triple", "cpu" }, entry_take_loop },
    { "cpus", { "name", "triple", "llvm_version" }, entry_take_cpu },
    { "notes", { NULL }, take_note },
};

static bool is_shallow(json_t *value, int depth)
{
    const char *key;
    size_t index;
    json_t *inner;

    json_object_foreach(value, key, inner)
        if (depth == 0 || !is_shallow(inner, depth - 1))
            return false;
    json_array_foreach(value, index, inner)
        if (depth == 0 || !is_shallow(inner, depth - 1))
            return false;
    return true;
}

static bool is_advisory(const json_t *row)
{
    return json_is_false(json_object_get(row, "decides")) &&
           g_str_equal(json_get_text(row, "metric"), METRIC_ESTIMATED_CYCLES);
}

static bool is_sound(const List *list, json_t *item)
{
    for (const char *const *text = list->texts; *text; text++)
        if (!json_get_text(item, *text))
            return false;

    if (g_str_equal(list->name, "rows") && !is_advisory(item))
        return false;
    return *list->texts ? is_shallow(item, MAX_DEPTH) : json_is_string(item);
}

bool findings_take(json_t *report, json_t *answer, GError **error)
{
    size_t index;
    json_t *item;

    for (const List *list = lists; answer && list < lists + G_N_ELEMENTS(lists); list++)
        json_array_foreach(json_object_get(answer, list->name), index, item)
            if (index == MAX_ITEMS || !is_sound(list, item))
                return fail(error, ERROR_FAILED, "the reader gave malformed %s", list->name);

    for (const List *list = lists; list < lists + G_N_ELEMENTS(lists); list++)
        json_array_foreach(json_object_get(answer, list->name), index, item)
            if (list->take)
                list->take(report, json_incref(item));
            else
                report_add(report, list->name, json_incref(item));
    return answer != NULL;
}
