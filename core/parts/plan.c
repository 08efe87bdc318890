#include "core/parts/plan.h"

#include "core/digest.h"
#include "core/labels.h"
#include "core/parts/suite.h"
#include "core/strings.h"
#include "core/verdict/verdict.h"

static bool has_variant(const Recipe *recipe, const char *variant)
{
    return variant ? matrix_find(&recipe->matrix, variant) != NULL : !recipe->matrix.variants;
}

static bool is_idle(const Benchmark *benchmark, const json_t *groups)
{
    return !benchmark || (benchmark->group && !labels_have(groups, benchmark->group));
}

/* Only if every recipe that has it agrees, and the patch leaves it as it is. */
static bool is_skipped(const Recipes *recipes, const char *name, const json_t *groups)
{
    const Benchmark *base = recipe_find(recipes->base, name);
    const Benchmark *head = recipe_find(recipes->head, name);
    if (!head || !is_idle(head, groups) || !is_idle(base, groups) ||
        !is_idle(recipe_find(recipes->rules, name), groups))
        return false;

    g_autofree char *before = base ? recipe_definition(recipes->base, base) : NULL;
    g_autofree char *after = recipe_definition(recipes->head, head);
    return !base || g_str_equal(before, after);
}

/* In the order in which they run: the head's, then those that only the base has. */
static GPtrArray *list_names(const Recipes *recipes, const char *variant, const json_t *groups)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    bool head_has_it = has_variant(recipes->head, variant);

    for (guint i = 0; head_has_it && i < recipes->head->benchmarks->len; i++) {
        const Benchmark *benchmark = recipes->head->benchmarks->pdata[i];
        if (!is_skipped(recipes, benchmark->name, groups))
            g_ptr_array_add(names, g_strdup(benchmark->name));
    }

    for (guint i = 0; has_variant(recipes->base, variant) && i < recipes->base->benchmarks->len;
         i++) {
        const Benchmark *benchmark = recipes->base->benchmarks->pdata[i];
        if (!head_has_it || !recipe_find(recipes->head, benchmark->name))
            g_ptr_array_add(names, g_strdup(benchmark->name));
    }
    return names;
}

static char *digest_names(const GPtrArray *names)
{
    char *digest = digest_texts("names", NULL);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *before = digest;
        digest = digest_texts(before, names->pdata[i], NULL);
    }
    return digest;
}

static const json_t *variant_labels(const Recipe *recipe, const char *variant)
{
    const Variant *found = recipe ? matrix_find(&recipe->matrix, variant) : NULL;
    return found ? found->labels : NULL;
}

static json_t *all_labels(const Recipe *recipe, const char *variant)
{
    return labels_join(recipe ? recipe->matrix.labels : NULL, variant_labels(recipe, variant));
}

static json_t *describe_part(const Recipes *recipes, const char *variant, const json_t *groups)
{
    g_autoptr(GPtrArray) names = list_names(recipes, variant, groups);
    g_autofree char *digest = digest_names(names);

    /* Nothing runs for a variant that the patch drops, so any worker can say so. */
    const Recipe *rules = has_variant(recipes->head, variant) ? recipes->rules : NULL;
    return json_pack("{ss? so so so si ss si}", "variant", variant, "groups",
                     labels_join(groups, NULL), "labels", all_labels(rules, variant),
                     "variant_labels", labels_join(variant_labels(rules, variant), NULL),
                     "benchmarks", (int)names->len, "digest", digest, "split",
                     rules ? (int)rules->matrix.split : 1);
}

/* Adds the recipe's variants, but for those that `planned` has too. */
static void add_parts(json_t *parts, const Recipes *recipes, const Recipe *recipe,
                      const Recipe *planned, const json_t *groups)
{
    const GPtrArray *variants = recipe->matrix.variants;

    for (guint i = 0; i < (variants ? variants->len : 1); i++) {
        const char *variant = variants ? ((Variant *)variants->pdata[i])->name : NULL;
        if (!planned || !has_variant(planned, variant))
            json_array_append_new(parts, describe_part(recipes, variant, groups));
    }
}

static void add_groups(json_t *groups, const Recipe *recipe)
{
    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        const char *group = ((Benchmark *)recipe->benchmarks->pdata[i])->group;
        if (group && !labels_have(groups, group))
            json_array_append_new(groups, json_string(group));
    }
}

static bool check_groups(const Recipes *recipes, const json_t *groups, GError **error)
{
    g_autoptr(json_t) known = json_array();
    add_groups(known, recipes->head);
    add_groups(known, recipes->base);

    for (size_t i = 0; i < json_array_size(groups); i++) {
        const char *group = json_string_value(json_array_get(groups, i));
        g_autofree char *list = labels_print(known);
        if (!labels_have(known, group))
            return fail(error, ERROR_INVALID, "no benchmark is in the group '%s'; %s%s", group,
                        *list ? "the groups are " : RECIPE_FILE " has no groups", list);
    }
    return true;
}

static void add_total(json_t *parts)
{
    json_int_t total = 0;
    size_t index;
    json_t *part;
    json_array_foreach(parts, index, part)
        total += json_get_integer(part, "benchmarks");
    json_array_foreach(parts, index, part)
        json_object_set_new(part, "all_benchmarks", json_integer(total));
}

json_t *plan_make(const Recipes *recipes, const json_t *groups, GError **error)
{
    if (!check_groups(recipes, groups, error))
        return NULL;

    json_t *parts = json_array();
    add_parts(parts, recipes, recipes->head, NULL, groups);
    add_parts(parts, recipes, recipes->base, recipes->head, groups);
    add_total(parts);
    return parts;
}

bool plan_may_split(const json_t *part)
{
    json_int_t split = json_get_integer(part, "split");
    json_int_t benchmarks = json_get_integer(part, "benchmarks");
    return split ? MIN(split, benchmarks) > 1 : benchmarks / BENCHMARKS_FOR_A_SHARD > 1;
}

char *plan_name_part(const json_t *part)
{
    const char *variant = json_get_text(part, "variant");
    if (json_get_integer(part, "shards") <= 1)
        return g_strdup(variant);

    return g_strdup_printf("%s%spart %lld of %lld", variant ? variant : "", variant ? ", " : "",
                           json_get_integer(part, "shard") + 1, json_get_integer(part, "shards"));
}

static void note_groups(const Recipes *recipes, const json_t *groups, json_t *report)
{
    g_autoptr(json_t) skipped = json_array();

    for (guint i = 0; i < recipes->head->benchmarks->len; i++) {
        const Benchmark *head = recipes->head->benchmarks->pdata[i];
        const Benchmark *base = head->group ? recipe_find(recipes->base, head->name) : NULL;

        if (base && !base->group)
            report_add_note(report,
                            "the patch moves '%s' into the group %s, so once it has landed that "
                            "runs only on request",
                            head->name, head->group);
        if (head->group && !labels_have(skipped, head->group) &&
            is_skipped(recipes, head->name, groups))
            json_array_append_new(skipped, json_string(head->group));
    }

    g_autofree char *list = labels_print(skipped);
    if (*list)
        report_add_note(report, "these groups run only on request, and were left out: %s", list);
    json_object_set(report, "skipped_groups", skipped);
}

static void note_labels(const Recipes *recipes, const char *variant, json_t *report)
{
    g_autoptr(json_t) asked = all_labels(recipes->head, variant);
    g_autoptr(json_t) given = all_labels(recipes->rules, variant);

    if (has_variant(recipes->head, variant) && !json_equal(asked, given))
        report_add_note(report, "the head's labels chose no worker, since labels come only from "
                                "the " RECIPE_FILE " of a trusted commit");
}

static void keep_benchmarks(Recipe *recipe, GHashTable *names)
{
    for (guint i = recipe->benchmarks->len; i-- > 0;)
        if (!names ||
            !g_hash_table_contains(names, ((Benchmark *)recipe->benchmarks->pdata[i])->name))
            g_ptr_array_remove_index(recipe->benchmarks, i);
}

/* The trusted recipe may lack the variant, and still gives its benchmarks their thresholds. */
static void apply_variant(Recipe *recipe, const char *name)
{
    const Variant *variant = matrix_find(&recipe->matrix, name);
    if (variant) {
        /* A fetch that configures, as CMake's does, settles the compiler and its flags. */
        string_replace(&recipe->fetch.run, variant_command(variant, recipe->fetch.run));
        string_replace(&recipe->build,
                       variant_command(variant, variant->build ? variant->build : recipe->build));
    }

    for (guint i = 0; i < recipe->benchmarks->len; i++) {
        Benchmark *benchmark = recipe->benchmarks->pdata[i];
        string_replace(&benchmark->name, variant_rename(name, benchmark->name));
        if (variant) {
            string_replace(&benchmark->setup, variant_command(variant, benchmark->setup));
            string_replace(&benchmark->command, variant_command(variant, benchmark->command));
        }
    }
}

/* A side without the variant has none of its benchmarks, which so are added or removed. */
static void narrow_side(const Recipes *recipes, Recipe *side, const char *variant,
                        GHashTable *names)
{
    side->matrix.suite = suite_list(side, variant);
    keep_benchmarks(side, has_variant(side, variant) ? names : NULL);
    if (variant)
        apply_variant(side, variant);

    if (!has_variant(side, variant) || !has_variant(recipes->head, variant)) {
        string_replace(&side->fetch.run, NULL);
        string_replace(&side->build, NULL);
    }
}

bool plan_narrow(const Recipes *recipes, const json_t *part, json_t *report, GError **error)
{
    const char *variant = json_get_text(part, "variant"), *planned = json_get_text(part, "digest");
    const json_t *groups = json_object_get(part, "groups");
    g_autoptr(GPtrArray) names = list_names(recipes, variant, groups);

    g_autofree char *digest = digest_names(names);
    if (planned && !g_str_equal(planned, digest))
        return fail(error, ERROR_FAILED, "the list of benchmarks changed while it was weighed");

    note_groups(recipes, groups, report);
    note_labels(recipes, variant, report);
    if (names->len == 0 && json_array_size(json_object_get(report, "skipped_groups")) > 0)
        return fail(error, ERROR_INVALID, "every benchmark is in a group, and none was asked for");

    gint64 shard = json_get_integer(part, "shard"),
           shards = MAX(json_get_integer(part, "shards"), 1);
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (gint64 i = shard * names->len / shards; i < (shard + 1) * names->len / shards; i++)
        g_hash_table_add(chosen, names->pdata[i]);

    /* Files are analysed after the benchmarks, and only where both sides built them. */
    if (shard + 1 < shards || !has_variant(recipes->base, variant) ||
        !has_variant(recipes->head, variant))
        g_ptr_array_set_size(recipes->head->subjects, 0);

    narrow_side(recipes, recipes->head, variant, chosen);
    if (recipes->base != recipes->head)
        narrow_side(recipes, recipes->base, variant, chosen);
    if (recipes->rules && variant)
        apply_variant(recipes->rules, variant);
    return true;
}
