#include "worker/explain/throughput/twins.h"

#include "worker/explain/throughput/x86.h"

#include <math.h>

#define MAX_LOOPS 2000

/* Weighing kinship is costly, so only these many of the loops that are left take part. */
#define MAX_SEEKERS 150

/* A patch shifts lines. */
#define NEARBY_LINES 30

typedef struct {
    Twins twins;
    double kinship;
} Proposal;

const Loop *twins_newest(Twins twins)
{
    return twins.loops[SIDE_HEAD] ? twins.loops[SIDE_HEAD] : twins.loops[SIDE_BASE];
}

static void loop_free(void *data)
{
    Loop *loop = data;
    g_free(loop->function);
    g_free(loop->shape);
    g_free(loop);
}

static GPtrArray *find_loops(const Paths *paths, double cycles)
{
    GPtrArray *loops = g_ptr_array_new_with_free_func(loop_free);

    for (guint i = 0; i < paths->paths->len && loops->len < MAX_LOOPS; i++) {
        Path *path = paths->paths->pdata[i];
        if (path->kind == PATH_STRAIGHT)
            continue;

        Loop loop = { path, routine_name(path->routine),
                      x86_shape(path->routine->image->binary, path->steps),
                      fmax((double)path_weight(path) / (double)paths->instructions,
                           path->cycles * (double)path->passes / cycles) };
        g_ptr_array_add(loops, g_memdup2(&loop, sizeof loop));
    }
    return loops;
}

Place pairing_place(const Pairing *pairing, const Loop *loop, guint64 address)
{
    Binary *binary = loop->path->routine->image->binary;
    if (!g_hash_table_contains(pairing->lines, binary))
        g_hash_table_insert(pairing->lines, binary, lines_new(binary));
    return lines_at(g_hash_table_lookup(pairing->lines, binary), address);
}

Place pairing_place_of_loop(const Pairing *pairing, const Loop *loop)
{
    const GArray *steps = loop->path->steps;
    guint64 address = loop->path->closing;

    for (guint i = 0; loop->path->kind == PATH_DISPATCH && i < steps->len; i++)
        if (x86_is_computed_jump(&g_array_index(steps, Step, i)))
            address = g_array_index(steps, Step, (i + 1) % steps->len).address;
    return pairing_place(pairing, loop, address);
}

static double nearness(const Pairing *pairing, const Loop *base, const Loop *head)
{
    Place a = pairing_place_of_loop(pairing, base), b = pairing_place_of_loop(pairing, head);
    if (!a.file || g_strcmp0(a.file, b.file) != 0)
        return 0;
    return fmax(0, 1 - fabs((double)a.line - b.line) / NEARBY_LINES);
}

static double pace_of(const Loop *base, const Loop *head)
{
    return (double)MIN(base->path->passes, head->path->passes) /
           (double)MAX(base->path->passes, head->path->passes);
}

/* 0 for loops that cannot be twins. */
static double kinship(const Pairing *pairing, const Loop *base, const Loop *head)
{
    bool shares_shape = g_str_equal(base->shape, head->shape);
    bool shares_function = g_str_equal(base->function, head->function);
    double pace = pace_of(base, head);
    if (!shares_shape && !shares_function && pace < 0.2)
        return 0;

    double code = shares_shape ? 1.5 : x86_likeness(base->path->steps, head->path->steps);
    double place = nearness(pairing, base, head);
    bool is_likely = shares_function ? code + pace + place >= 0.9
                                     : (code >= 0.5 && pace >= 0.95) || code + place >= 1.5;
    return is_likely ? code + shares_function + pace + place : 0;
}

static int compare_proposals(const void *left, const void *right)
{
    double a = ((const Proposal *)left)->kinship, b = ((const Proposal *)right)->kinship;
    return (a < b) - (a > b);
}

static void accept_twins(Pairing *pairing, GHashTable *taken, Twins twins)
{
    for (int side = SIDE_BASE; side < SIDES; side++)
        if (twins.loops[side] && g_hash_table_contains(taken, twins.loops[side]))
            return;

    g_array_append_val(pairing->twins, twins);
    for (int side = SIDE_BASE; side < SIDES; side++)
        g_hash_table_add(taken, (void *)twins.loops[side]);
}

/* Most loops are untouched, and pairing those first saves reading any debug information. */
static void pair_untouched(Pairing *pairing, GHashTable *taken, double least_pace)
{
    const GPtrArray *bases = pairing->loops[SIDE_BASE], *heads = pairing->loops[SIDE_HEAD];

    for (guint i = 0; i < bases->len; i++) {
        for (guint j = 0; j < heads->len; j++) {
            const Loop *base = bases->pdata[i], *head = heads->pdata[j];
            if (g_str_equal(base->shape, head->shape) &&
                g_str_equal(base->function, head->function) && pace_of(base, head) >= least_pace)
                accept_twins(pairing, taken, (Twins){ { base, head } });
        }
    }
}

static GPtrArray *find_seekers(const GPtrArray *loops, GHashTable *taken)
{
    GPtrArray *seekers = g_ptr_array_new();
    for (guint i = 0; i < loops->len && seekers->len < MAX_SEEKERS; i++)
        if (!g_hash_table_contains(taken, loops->pdata[i]))
            g_ptr_array_add(seekers, loops->pdata[i]);
    return seekers;
}

static void pair_by_kinship(Pairing *pairing, GHashTable *taken)
{
    g_autoptr(GPtrArray) bases = find_seekers(pairing->loops[SIDE_BASE], taken);
    g_autoptr(GPtrArray) heads = find_seekers(pairing->loops[SIDE_HEAD], taken);
    g_autoptr(GArray) proposals = g_array_new(FALSE, FALSE, sizeof(Proposal));

    for (guint i = 0; i < bases->len; i++) {
        for (guint j = 0; j < heads->len; j++) {
            const Loop *base = bases->pdata[i], *head = heads->pdata[j];
            Proposal proposal = { { { base, head } }, kinship(pairing, base, head) };
            if (proposal.kinship > 0)
                g_array_append_val(proposals, proposal);
        }
    }

    g_array_sort(proposals, compare_proposals);
    for (guint i = 0; i < proposals->len; i++)
        accept_twins(pairing, taken, g_array_index(proposals, Proposal, i).twins);
}

Pairing pairing_of(const Paths paths[SIDES], const double cycles[SIDES])
{
    Pairing pairing = {
        { find_loops(&paths[SIDE_BASE], cycles[SIDE_BASE]),
          find_loops(&paths[SIDE_HEAD], cycles[SIDE_HEAD]) },
        g_array_new(FALSE, FALSE, sizeof(Twins)),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)lines_free),
    };

    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    pair_untouched(&pairing, taken, 1);
    pair_untouched(&pairing, taken, 0.5);
    pair_by_kinship(&pairing, taken);
    pair_untouched(&pairing, taken, 0);

    for (int side = SIDE_BASE; side < SIDES; side++) {
        for (guint i = 0; i < pairing.loops[side]->len; i++) {
            Twins alone = { 0 };
            alone.loops[side] = pairing.loops[side]->pdata[i];
            accept_twins(&pairing, taken, alone);
        }
    }
    return pairing;
}

void pairing_clear(Pairing *pairing)
{
    g_ptr_array_unref(pairing->loops[SIDE_BASE]);
    g_ptr_array_unref(pairing->loops[SIDE_HEAD]);
    g_array_unref(pairing->twins);
    g_hash_table_unref(pairing->lines);
}
