#include "worker/explain/blame/suspects.h"

#include "worker/explain/blame/dossiers.h"

#include <math.h>

/* Two versions of a line can differ in time with no difference in cycles that we can see. */
#define WEIGHT_OF_HEAT 0.01

static double rank_of(const Dossier *one, const Move *move)
{
    if (!move->time_change)
        return copysign(1, move->change) * one->suspect.instructions;

    return move->time_change * (cost_change_in_cycles(&one->own) + one->suspect.indirect) +
           WEIGHT_OF_HEAT * cost_heat(&one->own);
}

static int compare_ranks(const void *left, const void *right)
{
    const Suspect *a = left, *b = right;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

GArray *suspects_find(const Charges *charges, const Move *move)
{
    g_autofree Dossier *dossiers = dossiers_open(charges, move);
    double elsewhere = cost_change(&charges->elsewhere) + dossiers_share(charges, dossiers);
    if (fabs(elsewhere) > SIGNIFICANT * fabs(move->change) && !move->time_change)
        place_indirect_cost(charges, dossiers, elsewhere, move);

    double largest = 0;
    for (guint i = 0; i < charges->changes->all->len; i++)
        largest = MAX(largest, fabs(dossiers[i].suspect.instructions));

    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    for (guint i = 0; i < charges->changes->all->len; i++) {
        dossiers[i].suspect.rank = rank_of(&dossiers[i], move);
        bool may_be_slow = move->time_change &&
                           motive_of(charges, dossiers, i, INFINITY, move) >= MOTIVE_IS_OUTSIDE;
        if (may_be_slow || fabs(dossiers[i].suspect.instructions) > largest / 1000)
            g_array_append_val(suspects, dossiers[i].suspect);
    }

    g_array_sort(suspects, compare_ranks);
    return suspects;
}
