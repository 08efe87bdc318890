/* recipe.h - tare.yml: how to build a tree, and what to run in it. */
#pragma once

#include "core/event.h"
#include "core/formats/formats.h"
#include "core/metric.h"
#include "core/recipe/fetch_step.h"
#include "core/recipe/matrix.h"
#include "core/recipe/step_limits.h"

#define RECIPE_FILE "tare.yml"
#define RECIPE_MAX_SIZE (1 << 20)

typedef struct {
    char *name, *setup, *run;
    char *group;                 /* If set, it runs only on request. */
    char *formerly;              /* Its earlier name, or NULL. */
    bool is_renamed;             /* By the other side: its own file has the earlier name. */
    char *measure;               /* The function to count within, or NULL. */
    const ResultFormat *harness; /* In which it prints its cases, or NULL. */
    double threshold; /* For its instructions, in percent; 0 if it has none of its own. */
    char *command;    /* What is run: `run`, after the variables of its harness and its variant. */
} Benchmark;

typedef struct Recipe {
    FetchStep fetch;
    char *build; /* NULL if there is nothing to build. */
    bool native_cpu;
    EventSet events;
    Matrix matrix;
    StepLimits limits[STEP_COUNT];
    GPtrArray *benchmarks;
    GPtrArray *subjects;    /* Of Subject: its `throughput`. */
    GHashTable *thresholds; /* From Metric to double. */
    GHashTable *deciding;   /* A set of Metric. */
} Recipe;

/* The error is ERROR_INVALID, and names the line. */
Recipe *recipe_parse(const char *text, size_t length, GError **error);

/* Each reference is freed on its own. */
Recipe *recipe_ref(Recipe *recipe);
void recipe_free(Recipe *recipe);

/* The recipe may be NULL in these three: it then has no benchmarks, and sets nothing. */
const Benchmark *recipe_find(const Recipe *recipe, const char *benchmark);
double recipe_floor(const Recipe *recipe, const char *benchmark, const Metric *metric);
bool recipe_lets_decide(const Recipe *recipe, const Metric *metric);

/* Whether a benchmark or its setup calls the go command, and so needs what Go has cached. */
bool recipe_runs_go(const Recipe *recipe);

/* Gives each benchmark that `newer` knows by a former name its new one. `recipe` may be NULL. */
void recipe_take_names(Recipe *recipe, const Recipe *newer);

/* All that makes a benchmark the one that it is, as text. Its threshold is no part of that. */
char *recipe_definition(const Recipe *recipe, const Benchmark *benchmark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)
