/* recipe.h - tare.yml: how to build a tree, and what to run in it. */
#pragma once

#include "core/error.h"

#define RECIPE_FILE "tare.yml"
#define RECIPE_MAX_SIZE (1 << 20)

typedef struct Recipe Recipe;

/* The error is ERROR_INVALID, and names the line. */
Recipe *recipe_parse(const char *text, size_t length, GError **error);
void recipe_free(Recipe *recipe);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)
