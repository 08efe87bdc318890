/* suite.h - what a tree's results in one environment must hold to be whole.
 *
 * A part stores only its own results. Without this, a tree whose other parts were lost would seem
 * to have fewer benchmarks, and could compare as unchanged.
 */
#pragma once

#include "core/recipe/recipe.h"

/* The names of the variant's benchmarks that are in no group, and the first such name of each other
 * variant that runs on the same workers. `variant` may be NULL. */
json_t *suite_list(const Recipe *recipe, const char *variant);
