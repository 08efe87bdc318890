/* plan.h - the parts in which a revision is weighed. Each measures both sides.
 *
 *     {"variant": "clang", "groups": ["slow"], "labels": ["arm64"], "variant_labels": ["arm64"],
 *      "benchmarks": 40, "all_benchmarks": 80, "digest": "…", "split": 0, "shard": 1, "shards": 5}
 *
 * A plan has a part for each variant, which is null for a recipe without any. The server may cut
 * one into shards. Nothing that a patch writes takes a measurement away: its variants and groups
 * only add to the others', and labels come from the trusted recipe alone.
 */
#pragma once

#include "core/recipe/recipe.h"

/* Each builds both sides again, which fewer would not be worth. */
#define BENCHMARKS_FOR_A_SHARD 8

typedef struct {
    Recipe *base, *head; /* They may be the same one. */
    Recipe *rules;       /* The trusted one, or NULL. */
} Recipes;

/* `groups` are those that were asked for, or NULL. One that no recipe has is ERROR_INVALID. */
json_t *plan_make(const Recipes *recipes, const json_t *groups, GError **error);

bool plan_may_split(const json_t *part);

/* "clang, part 2 of 5", or NULL for a whole revision. */
char *plan_name_part(const json_t *part);

/* Leaves plain recipes that hold only what the part measures, and tells the report what it must
 * know of that. Fails if the part cannot be measured. */
bool plan_narrow(const Recipes *recipes, const json_t *part, json_t *report, GError **error);
