#include "core/parts/merge.h"

#include "core/json_writer.h"
#include "core/parts/twins.h"
#include "core/recipe/matrix.h"
#include "core/render/report.h"
#include "core/verdict/verdict.h"

#include <string.h>

/* The members that tell an item of a list from another. Without any, all of it does. */
static const struct {
    const char *list;
    const char *keys[6];
} identities[] = {
    { "rows", { "variant", "benchmark", "metric", "status", "decides" } },
    { "failures", { "variant", "side", "benchmark", "reason" } },
    { "cpus", { "name", "triple" } },
};

static char *identify(const char *list, const json_t *item)
{
    g_autoptr(json_t) values = json_array();

    for (size_t i = 0; i < G_N_ELEMENTS(identities); i++)
        for (const char *const *key = identities[i].keys;
             *key && g_str_equal(list, identities[i].list); key++)
            json_array_append(values, json_object_get(item, *key));

    if (json_array_size(values) == 0)
        json_array_append(values, (json_t *)item);
    return json_print(values);
}

/* Each shard reports on the build, and on a program that several of them ran. */
static void merge_list(const char *list, json_t *whole, const json_t *items)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t index;
    json_t *item;
    json_array_foreach(whole, index, item)
        g_hash_table_add(known, identify(list, item));

    json_array_foreach(items, index, item) {
        g_autofree char *identity = identify(list, item);
        if (!g_hash_table_contains(known, identity))
            json_array_append(whole, item);
    }
}

static void add_times(json_t *whole, json_t *steps)
{
    const char *step;
    json_t *time;
    json_object_foreach(steps, step, time)
        json_object_set_new(whole, step,
                            json_amount(json_get_number(whole, step) + json_number_value(time)));
}

static void merge_members(json_t *whole, json_t *report)
{
    report_merge_reach(whole, report);

    const char *name;
    json_t *member;
    json_object_foreach(report, name, member) {
        json_t *own = json_object_get(whole, name);

        if (g_str_equal(name, "diff") || g_str_equal(name, "unexecuted"))
            continue;
        if (!own)
            json_object_set(whole, name, member);
        else if (g_str_equal(name, "steps"))
            add_times(own, member);
        else if (json_is_array(own))
            merge_list(name, own, member);
        else if (json_is_object(own))
            json_object_update_missing(own, member);
    }
}

/* A benchmark has the variant in its name already, but a program or an analysed file has not. */
static void tag_items(json_t *items, const char *variant)
{
    g_autofree char *tag = variant_rename(variant, "");

    size_t index;
    json_t *item;
    json_array_foreach(items, index, item) {
        const char *benchmark = json_get_text(item, "benchmark");
        if (benchmark && !strstr(benchmark, tag))
            json_set_text(item, "benchmark", variant_rename(variant, benchmark));
        if (json_object_get(item, "benchmark"))
            json_object_set_new(item, "variant", json_string(variant));
    }
}

static void tag_report(json_t *report, const char *variant)
{
    const char *name;
    json_t *member;
    json_object_foreach(report, name, member)
        tag_items(member, variant);

    size_t index;
    json_t *failure;
    json_array_foreach(json_object_get(report, "failures"), index, failure)
        if (!json_get_text(failure, "benchmark"))
            json_set_text(failure, "reason",
                          g_strdup_printf("in the variant '%s', %s", variant,
                                          json_get_text(failure, "reason")));
}

static void check_measured(const json_t *part, json_t *report)
{
    if (json_array_size(json_object_get(report, "rows")) > 0 ||
        json_array_size(json_object_get(report, "failures")) > 0)
        return;

    const char *cause = json_get_text(report, "reason");
    json_int_t shards = json_get_integer(part, "shards");
    g_autofree char *which = shards > 1
                                 ? g_strdup_printf("part %.0f of %lld was not measured: ",
                                                   json_get_number(part, "shard") + 1, shards)
                                 : g_strdup("");
    g_autofree char *reason = g_strconcat(which, cause ? cause : "its report is empty", NULL);

    json_object_set_new(report, "failures", json_array());
    report_add_failure(report, "head", NULL, reason, NULL);
}

static const char *variant_of(const json_t *piece)
{
    return json_get_text(json_object_get(piece, "part"), "variant");
}

/* Merges the pieces of one variant, from `next` on, and moves that past them. */
static json_t *merge_variant(const json_t *pieces, size_t *next)
{
    json_t *whole = report_new();
    const char *variant = variant_of(json_array_get(pieces, *next));

    for (const json_t *piece;
         (piece = json_array_get(pieces, *next)) && g_strcmp0(variant_of(piece), variant) == 0;
         ++*next) {
        json_t *report = json_object_get(piece, "report");
        check_measured(json_object_get(piece, "part"), report);
        merge_members(whole, report);

        const char *environment = json_get_text(report, "environment");
        if (environment && g_strcmp0(environment, json_get_text(whole, "environment")) != 0)
            report_add_note(whole, "workers with different environments shared the benchmarks; "
                                   "both sides of each row come from one of them");
    }

    if (variant)
        tag_report(whole, variant);
    report_conclude(whole);
    return whole;
}

json_t *report_merge(const json_t *pieces)
{
    json_t *whole = report_new();
    g_autoptr(json_t) variants = json_array(), reports = json_object();

    for (size_t next = 0; next < json_array_size(pieces);) {
        const char *variant = variant_of(json_array_get(pieces, next));
        g_autoptr(json_t) report = merge_variant(pieces, &next);

        if (variant)
            json_array_append_new(variants,
                                  json_pack("{ss ss ss?}", "name", variant, "verdict",
                                            json_get_text(report, "verdict"), "environment",
                                            json_get_text(report, "environment")));
        if (variant)
            json_object_set(reports, variant, report);
        merge_members(whole, report);
    }

    json_object_set(whole, "variants", variants);
    twins_note(whole, reports);
    blame_sort(whole);
    report_conclude(whole);
    return whole;
}
