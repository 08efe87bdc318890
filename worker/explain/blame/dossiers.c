#include "worker/explain/blame/dossiers.h"

#include "worker/explain/source_text.h"

#include <math.h>

static char *line_identity(const Charges *charges, const ChangedLine *line)
{
    return g_strdup_printf("%u:%s", charges->accounts[line->change->index].group, line->code);
}

/* A line that was only moved or indented sets its old cost against its new one. */
static Cost *pair_moved_lines(const Charges *charges)
{
    const GPtrArray *lines = charges->changes->lines;
    Cost *costs = g_memdup2(charges->lines, lines->len * sizeof(Cost));
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < lines->len; i++)
        if (costs[i].instructions[SIDE_HEAD] > 0)
            g_hash_table_insert(added, line_identity(charges, lines->pdata[i]), &costs[i]);

    for (guint i = 0; i < lines->len; i++) {
        if (charges->lines[i].instructions[SIDE_BASE] == 0)
            continue;

        g_autofree char *identity = line_identity(charges, lines->pdata[i]);
        Cost *twin = g_hash_table_lookup(added, identity);
        if (twin) {
            cost_add(twin, &costs[i]);
            costs[i] = (Cost){ 0 };
        }
    }
    return costs;
}

bool sets_flags(const ChangedLine *line)
{
    return line && !line->change->is_inert &&
           text_sets_flags(change_last_path(line->change), line->code);
}

/* Added code, if there is any, since that is where a reviewer can comment; then the costliest. */
static const ChangedLine *choose_line(const Change *change, const Cost *costs, const Move *move)
{
    const ChangedLine *best = NULL;
    int best_kind = -1;
    double best_cost = 0;

    for (guint i = 0; i < change->lines->len; i++) {
        const ChangedLine *line = change->lines->pdata[i];
        const Cost *cost = &costs[line->index];
        int kind =
            4 * sets_flags(line) + 2 * line->is_code + (changed_line_side(line) == SIDE_HEAD);
        double amount = fabs(move->time_change ? cost_change_in_cycles(cost) : cost_change(cost));

        if (kind > best_kind || (kind == best_kind && amount > best_cost)) {
            best = line;
            best_kind = kind;
            best_cost = amount;
        }
    }
    return best;
}

Dossier *dossiers_open(const Charges *charges, const Move *move)
{
    const GPtrArray *changes = charges->changes->all;
    g_autofree Cost *costs = pair_moved_lines(charges);
    Dossier *dossiers = g_new0(Dossier, changes->len);

    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];
        const Account *account = &charges->accounts[i];
        const ChangedLine *line = choose_line(change, costs, move);
        const Function *function = line ? charges->line_functions[line->index] : NULL;

        dossiers[i].suspect = (Suspect){ .change = change,
                                         .line = line,
                                         .function = function ? function : account->function };
        dossiers[i].own = account->through_users;
        for (guint j = 0; j < change->lines->len; j++)
            cost_add(&dossiers[i].own, &costs[((ChangedLine *)change->lines->pdata[j])->index]);

        cost_add(&dossiers[account->group].group, &dossiers[i].own);
        cost_add(&dossiers[account->group].group, &account->around);
    }
    return dossiers;
}

static double lean_of(const Dossier *one, const Dossier *first)
{
    return copysign(1, cost_change(&first->group)) * cost_change(&one->own);
}

/* How far the change's own cost went its group's way; 0 if far less than another's did. */
static double pull_of(const Dossier *one, const Dossier *first)
{
    return lean_of(one, first) > SIGNIFICANT * first->strongest ? lean_of(one, first) : 0;
}

static bool is_explained(const Dossier *first)
{
    return first->pull > SIGNIFICANT * fabs(cost_change(&first->group));
}

/* Any edit in main holds the whole program. So a move that shows neither in a group's lines nor in
 * its functions may be another change's doing, and with new flags any move may. */
static bool is_in_doubt(const Dossier *first, bool has_new_flags)
{
    double whole = cost_change(&first->group);
    return !is_explained(first) &&
           (has_new_flags || fabs(whole - first->group.in_callees) < SIGNIFICANT * fabs(whole));
}

static bool any_sets_flags(const Dossier *dossiers, guint count)
{
    for (guint i = 0; i < count; i++)
        if (sets_flags(dossiers[i].suspect.line))
            return true;
    return false;
}

/* Where no line's own cost moved, the likeliest cause is a changed bound or condition that ran. */
double dossiers_share(const Charges *charges, Dossier *dossiers)
{
    guint count = charges->changes->all->len;
    g_autofree Dossier **hottest = g_new0(Dossier *, count);
    bool has_new_flags = any_sets_flags(dossiers, count);
    double unshared = 0;

    for (guint i = 0; i < count; i++) {
        Dossier *first = &dossiers[charges->accounts[i].group];
        first->strongest = MAX(first->strongest, lean_of(&dossiers[i], first));
    }

    for (guint i = 0; i < count; i++) {
        guint group = charges->accounts[i].group;
        dossiers[group].pull += pull_of(&dossiers[i], &dossiers[group]);
        if (!hottest[group] || cost_heat(&dossiers[i].own) > cost_heat(&hottest[group]->own))
            hottest[group] = &dossiers[i];
    }

    for (guint i = 0; i < count; i++) {
        guint group = charges->accounts[i].group;
        const Dossier *first = &dossiers[group];
        double share = is_explained(first) ? pull_of(&dossiers[i], first) / first->pull
                                           : hottest[group] == &dossiers[i];

        *(is_in_doubt(first, has_new_flags) ? &dossiers[i].held
                                            : &dossiers[i].suspect.instructions) =
            share * cost_change(&first->group);
        unshared += dossiers[i].held;
    }
    return unshared;
}
