/* motives.c - choose a cause for a cost that no chain of calls ties to the patch. */
#include "worker/explain/blame/dossiers.h"

#include "worker/explain/source_text.h"
#include "worker/sandbox/sandbox.h"

#include <math.h>

static bool was_read(const Change *change, GHashTable *opened)
{
    g_autofree char *inside = checkout_path_inside(change_last_path(change));
    return g_hash_table_contains(opened, inside);
}

bool reads_only_changed_files(const Changes *changes, GHashTable *opened)
{
    g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < changes->all->len; i++)
        if (was_read(changes->all->pdata[i], opened))
            g_hash_table_add(read, (char *)change_last_path(changes->all->pdata[i]));

    guint count = g_hash_table_size(read);
    return count > 0 && count == g_hash_table_size(opened);
}

/* Debug information need not name a header. */
static bool is_in_the_program(const Changes *changes, const Change *change)
{
    return path_is_header(change_last_path(change)) ||
           change_is_built(changes, change, SIDE_BASE) ||
           change_is_built(changes, change, SIDE_HEAD);
}

Motive motive_of(const Charges *charges, const Dossier *dossiers, guint index, double cost,
                 const Move *move)
{
    const Dossier *one = &dossiers[index];
    const Change *change = one->suspect.change;

    if (move->reads_nothing_built && !was_read(change, move->opened))
        return MOTIVE_NONE;
    if (sets_flags(one->suspect.line))
        return MOTIVE_SETS_FLAGS;
    if (one->suspect.instructions / cost > 2 * SIGNIFICANT)
        return MOTIVE_MOVED_LIKEWISE;
    if (was_read(change, move->opened))
        return change->is_inert ? MOTIVE_NEVER_RAN : MOTIVE_WAS_READ;
    if (change->is_inert || path_is_prose(change_last_path(change)))
        return MOTIVE_NONE;
    if (cost_heat(&one->own) > 0 && (change->is_definition || change->is_tuning))
        return MOTIVE_IS_A_USED_CONSTANT;
    if (one->held / cost > 0.5)
        return MOTIVE_HOLDS_THE_MOVE;
    if (cost_heat(&one->own) > 0)
        return MOTIVE_RAN;
    if (cost_heat(&dossiers[charges->accounts[index].group].group) > 0)
        return MOTIVE_IS_BESIDE_CODE;
    if (!one->suspect.line || one->suspect.line->reach == REACH_MISSED)
        return MOTIVE_NEVER_RAN;
    return is_in_the_program(charges->changes, change) ? MOTIVE_HAS_NO_CODE : MOTIVE_IS_OUTSIDE;
}

/* Of changes that no profile shows, such as a script's, the largest is the likeliest. */
static double weight_of(const Dossier *one, Motive motive)
{
    if (motive == MOTIVE_MOVED_LIKEWISE)
        return fabs(one->suspect.instructions);
    return cost_heat(&one->own) > 0 ? cost_heat(&one->own) : (double)one->suspect.change->size;
}

void place_indirect_cost(const Charges *charges, Dossier *dossiers, double cost, const Move *move)
{
    Dossier *best = NULL;
    Motive strongest = MOTIVE_NONE;
    guint having[MOTIVE_COUNT] = { 0 }, rivals = 0;

    for (guint i = 0; i < charges->changes->all->len; i++) {
        Motive motive = motive_of(charges, dossiers, i, cost, move);
        having[motive]++;
        if (motive > strongest || (best && motive == strongest &&
                                   weight_of(&dossiers[i], motive) > weight_of(best, motive))) {
            best = &dossiers[i];
            strongest = motive;
        }
    }
    if (!best)
        return;

    /* That a line ran is weak evidence, so then even a change with no code is a rival. */
    for (Motive motive = strongest <= MOTIVE_RAN ? MIN(strongest, MOTIVE_IS_OUTSIDE) : MOTIVE_RAN;
         motive < MOTIVE_COUNT; motive++)
        rivals += having[motive];
    best->suspect.instructions += cost;
    best->suspect.indirect = cost;
    best->suspect.is_guess = rivals > 1;
}
