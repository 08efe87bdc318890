#include "worker/leased_parts.h"

#include "core/labels.h"
#include "core/parts/plan.h"
#include "worker/parts.h"

static json_t *outcome_of(json_t *report)
{
    return report ? json_pack("{s:o}", "report", report) : NULL;
}

json_t *leased_weigh_or_plan(Workshop *workshop, Lease *lease, const Weighing *weighing,
                             GError **error)
{
    const json_t *details = json_object_get(lease_job(lease), "details");
    Weighing narrowed = *weighing;
    if ((narrowed.part = json_object_get(details, "part")))
        return outcome_of(weigh(workshop, &narrowed, error));

    g_autoptr(json_t) plan = parts_plan(weighing, json_object_get(details, "groups"), error);
    if (!plan)
        return NULL;

    const json_t *first = json_array_get(plan, 0);
    if (json_array_size(plan) == 1 && !plan_may_split(first) &&
        labels_include(lease_labels(lease), json_object_get(first, "labels")))
        return outcome_of(parts_weigh_one(workshop, weighing, first, error));

    const Sides *sides = weighing->sides;
    return json_pack("{sO s{ss ss ss? ss ss?}}", "plan", plan, "sides", "base_commit",
                     sides->base_commit, "base_tree", sides->base_tree, "head_commit",
                     sides->head_commit, "head_tree", sides->head_tree, "trusted_tree",
                     sides->trusted_tree);
}

static bool are_as_planned(const Sides *sides, const json_t *planned)
{
    return sides && g_strcmp0(sides->base_commit, json_get_text(planned, "base_commit")) == 0 &&
           g_strcmp0(sides->head_commit, json_get_text(planned, "head_commit")) == 0 &&
           g_strcmp0(sides->head_tree, json_get_text(planned, "head_tree")) == 0;
}

Sides *leased_find_planned_sides(Source *source, const RevisionSpec *spec, const json_t *planned,
                                 GError **error)
{
    /* By their names first, which fetches a ref that the mirror does not follow. */
    g_autoptr(Sides) sides = source_resolve(source, spec, NULL);

    if (!are_as_planned(sides, planned)) {
        RevisionSpec pinned = *spec;
        pinned.base = json_get_text(planned, "base_commit");
        pinned.head = json_get_text(planned, "head_commit");

        g_clear_pointer(&sides, sides_free);
        if (!(sides = source_resolve(source, &pinned, error)))
            return NULL;
    }
    if (!are_as_planned(sides, planned))
        return fail_null(error, ERROR_INVALID, "this worker finds other sides than the first did");

    g_free(sides->trusted_tree);
    sides->trusted_tree = g_strdup(json_get_text(planned, "trusted_tree"));
    return g_steal_pointer(&sides);
}
