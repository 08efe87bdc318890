#include "worker/explain/throughput/estimate.h"

#include "worker/explain/throughput/mca.h"

#include <math.h>

#define WANTED_SHARE 0.995
#define LEAST_SHARE 0.1

/* A loop is simulated 100 times over, so only these many instructions, in loops that matter, are.
 * The other paths get their bound. */
#define LOOP_BUDGET 4000
#define LIGHTEST_LOOP 0.0005
#define BOUND_BUDGET 30000

static void choose(const Paths *paths, GPtrArray *loops, GPtrArray *others)
{
    guint64 covered = paths->padding + paths->repeated + paths->unknown;
    guint in_loops = 0, in_others = 0;

    for (guint i = 0; i < paths->paths->len; i++) {
        Path *path = paths->paths->pdata[i];
        if (covered >= WANTED_SHARE * paths->instructions || in_others >= BOUND_BUDGET)
            return;

        bool is_simulated = path->kind != PATH_STRAIGHT && in_loops < LOOP_BUDGET &&
                            path_weight(path) >= LIGHTEST_LOOP * paths->instructions;
        g_ptr_array_add(is_simulated ? loops : others, path);
        *(is_simulated ? &in_loops : &in_others) += path->steps->len;
        covered += path_weight(path);
    }
}

static void add_refused(Estimate *estimate, const Path *path, const char *problem)
{
    estimate->refused += (double)path_weight(path);
    if (estimate->heaviest && path_weight(estimate->heaviest) >= path_weight(path))
        return;

    g_free(estimate->problem);
    estimate->problem = g_strdup(problem);
    estimate->heaviest = path;
}

static void add_paths(Estimate *estimate, Llvm *llvm, const Target *target, Depth depth,
                      const GPtrArray *paths)
{
    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(codes, (char *)path_code(paths->pdata[i]));
    g_autoptr(json_t) analyses = mca_analyse(llvm, target, depth, codes);

    for (guint i = 0; i < paths->len; i++) {
        Path *path = paths->pdata[i];
        const json_t *analysis = json_array_get(analyses, i);
        if (json_get_text(analysis, "problem")) {
            add_refused(estimate, path, json_get_text(analysis, "problem"));
            continue;
        }

        double cycles = json_get_number(analysis, depth == DEPTH_BOUND ? "block_throughput"
                                                                       : "cycles_per_iteration");
        path->cycles = depth == DEPTH_BOUND ? 0 : cycles;
        estimate->cycles += cycles * (double)path->passes;
        estimate->analysed += (double)path_weight(path);
    }
}

Estimate estimate_of(Llvm *llvm, const Target *target, const Paths *paths)
{
    g_autoptr(GPtrArray) loops = g_ptr_array_new(), others = g_ptr_array_new();
    choose(paths, loops, others);

    Estimate estimate = { 0 };
    add_paths(&estimate, llvm, target, DEPTH_CYCLES, loops);
    add_paths(&estimate, llvm, target, DEPTH_BOUND, others);

    double all = (double)MAX(paths->instructions - paths->padding, 1);
    estimate.analysed /= all;
    estimate.refused /= all;
    estimate.cycles = estimate.analysed >= LEAST_SHARE ? estimate.cycles / estimate.analysed : NAN;
    return estimate;
}

void estimate_clear(Estimate *estimate)
{
    g_free(estimate->problem);
}
