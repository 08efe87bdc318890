#include "worker/parts.h"

#include "core/labels.h"
#include "core/parts/merge.h"
#include "core/parts/plan.h"
#include "core/render/report.h"
#include "core/verdict/verdict.h"
#include "worker/steps/recipes.h"

static void reading_clear(Job *job)
{
    g_clear_pointer(&job->base.recipe, recipe_free);
    g_clear_pointer(&job->head.recipe, recipe_free);
    g_clear_pointer(&job->rules, recipe_free);
    json_decref(job->report);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, reading_clear)

json_t *parts_plan(const Weighing *weighing, const json_t *groups, GError **error)
{
    g_auto(Job) job = {
        .weighing = weighing,
        .report = report_new(),
        .base = { .name = "base", .tree = weighing->sides->base_tree },
        .head = { .name = "head", .tree = weighing->sides->head_tree },
        .changed = (char *[]){ NULL },
    };
    if (!recipes_read(&job, error))
        return NULL;

    /* Weighing it will say what is wrong. */
    if (!job.head.recipe)
        return json_pack("[{so s[]}]", "groups", labels_join(groups, NULL), "labels");
    return plan_make(&(Recipes){ job.base.recipe, job.head.recipe, job.rules }, groups, error);
}

static json_t *weigh_part(Workshop *workshop, const Weighing *weighing, const json_t *part,
                          GError **error)
{
    Weighing narrowed = *weighing;
    narrowed.part = part;
    return weigh(workshop, &narrowed, error);
}

json_t *parts_weigh_one(Workshop *workshop, const Weighing *weighing, const json_t *part,
                        GError **error)
{
    json_t *report = weigh_part(workshop, weighing, part, error);
    if (!report || !json_get_text(part, "variant"))
        return report;

    g_autoptr(json_t) pieces = json_pack("[{sO so}]", "part", part, "report", report);
    return report_merge(pieces);
}

static json_t *weigh_if_fit(Workshop *workshop, const Weighing *weighing, const json_t *part,
                            const json_t *labels, GError **error)
{
    const json_t *wanted = json_object_get(part, "variant_labels");
    if (labels_include(labels, wanted)) {
        const char *variant = json_get_text(part, "variant");
        g_autofree char *step = g_strdup_printf("weighing %s%s", variant ? "the variant " : "",
                                                variant ? variant : "it without a variant");
        weighing->client.progress(weighing->client.data, step);
        return weigh_part(workshop, weighing, part, error);
    }

    g_autofree char *list = labels_print(wanted);
    g_autofree char *reason = g_strdup_printf(
        "the machine must have the labels %s; give them with --label if this one is such, or "
        "choose others with --variant",
        list);
    return report_new_unmeasured(reason);
}

static bool check_variants(const json_t *parts, const char *const *chosen, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(json_t) known = json_object();

    for (size_t i = 0; i < json_array_size(parts); i++) {
        const char *variant = json_get_text(json_array_get(parts, i), "variant");
        if (json_object_set_new(known, variant, json_true()) == 0)
            g_string_append_printf(names, "%s'%s'", names->len ? ", " : "there are ", variant);
    }

    for (; chosen && *chosen; chosen++)
        if (!json_object_get(known, *chosen))
            return fail(error, ERROR_INVALID, "unknown variant '%s'; %s", *chosen,
                        names->len ? names->str : RECIPE_FILE " has none");
    return true;
}

static bool is_chosen(const PartChoice *choice, const char *variant)
{
    return !choice->variants || (variant && g_strv_contains(choice->variants, variant));
}

json_t *parts_weigh_all(Workshop *workshop, const Weighing *weighing, const PartChoice *choice,
                        GError **error)
{
    g_autoptr(json_t) parts = parts_plan(weighing, choice->groups, error);
    if (!parts || !check_variants(parts, choice->variants, error))
        return NULL;

    const json_t *first = json_array_get(parts, 0);
    if (json_array_size(parts) == 1 && !json_get_text(first, "variant"))
        return weigh_part(workshop, weighing, first, error);

    g_autoptr(json_t) pieces = json_array();
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        if (!is_chosen(choice, json_get_text(part, "variant")))
            continue;

        json_t *report = weigh_if_fit(workshop, weighing, part, choice->labels, error);
        if (!report)
            return NULL;
        json_array_append_new(pieces, json_pack("{sO so}", "part", part, "report", report));
    }

    json_t *report = report_merge(pieces);
    if (json_array_size(pieces) < json_array_size(parts))
        report_add_note(report, "only the variants that --variant names were weighed");
    return report;
}
