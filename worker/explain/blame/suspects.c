#include "worker/explain/blame/suspects.h"

#include "worker/explain/blame/source_text.h"
#include "worker/sandbox/sandbox.h"

#include <math.h>

/* A part smaller than this share of its whole is taken for the compiler's or for luck's doing. */
#define SIGNIFICANT 0.05

/* Two versions of a line can differ in time with no difference in cycles that we can see. */
#define WEIGHT_OF_HEAT 0.01

typedef struct {
    Suspect suspect;
    Cost own;    /* Of its lines and its users. */
    double held; /* Its share of a group that is in doubt. */
    Cost group;  /* In a group's first change: of the whole group. */
    double strongest,
        pull; /* Likewise: of its changes that went its way, the largest and the sum. */
} Case;

static double heat(const Cost *cost)
{
    return MAX(cost->instructions[SIDE_BASE], cost->instructions[SIDE_HEAD]);
}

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

static bool sets_flags(const ChangedLine *line)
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

static Case *open_cases(const Charges *charges, const Move *move)
{
    const GPtrArray *changes = charges->changes->all;
    g_autofree Cost *costs = pair_moved_lines(charges);
    Case *cases = g_new0(Case, changes->len);

    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];
        const Account *account = &charges->accounts[i];
        const ChangedLine *line = choose_line(change, costs, move);
        const Function *function = line ? charges->line_functions[line->index] : NULL;

        cases[i].suspect = (Suspect){ .change = change,
                                      .line = line,
                                      .function = function ? function : account->function };
        cases[i].own = account->through_users;
        for (guint j = 0; j < change->lines->len; j++)
            cost_add(&cases[i].own, &costs[((ChangedLine *)change->lines->pdata[j])->index]);

        cost_add(&cases[account->group].group, &cases[i].own);
        cost_add(&cases[account->group].group, &account->around);
    }
    return cases;
}

static double lean_of(const Case *one, const Case *first)
{
    return copysign(1, cost_change(&first->group)) * cost_change(&one->own);
}

/* How far the change's own cost went its group's way; 0 if far less than another's did. */
static double pull_of(const Case *one, const Case *first)
{
    return lean_of(one, first) > SIGNIFICANT * first->strongest ? lean_of(one, first) : 0;
}

static bool is_explained(const Case *first)
{
    return first->pull > SIGNIFICANT * fabs(cost_change(&first->group));
}

/* Any edit in main holds the whole program. So a move that shows neither in a group's lines nor in
 * its functions may be another change's doing, and with new flags any move may. */
static bool is_in_doubt(const Case *first, bool has_new_flags)
{
    double whole = cost_change(&first->group);
    return !is_explained(first) &&
           (has_new_flags || fabs(whole - first->group.in_callees) < SIGNIFICANT * fabs(whole));
}

static bool any_sets_flags(const Case *cases, guint count)
{
    for (guint i = 0; i < count; i++)
        if (sets_flags(cases[i].suspect.line))
            return true;
    return false;
}

/* Where no line's own cost moved, the likeliest cause is a changed bound or condition that ran.
 * Returns the cost of the groups that are in doubt, which it leaves unshared. */
static double share_groups(const Charges *charges, Case *cases)
{
    guint count = charges->changes->all->len;
    g_autofree Case **hottest = g_new0(Case *, count);
    bool has_new_flags = any_sets_flags(cases, count);
    double unshared = 0;

    for (guint i = 0; i < count; i++) {
        Case *first = &cases[charges->accounts[i].group];
        first->strongest = MAX(first->strongest, lean_of(&cases[i], first));
    }

    for (guint i = 0; i < count; i++) {
        guint group = charges->accounts[i].group;
        cases[group].pull += pull_of(&cases[i], &cases[group]);
        if (!hottest[group] || heat(&cases[i].own) > heat(&hottest[group]->own))
            hottest[group] = &cases[i];
    }

    for (guint i = 0; i < count; i++) {
        guint group = charges->accounts[i].group;
        const Case *first = &cases[group];
        double share = is_explained(first) ? pull_of(&cases[i], first) / first->pull
                                           : hottest[group] == &cases[i];

        *(is_in_doubt(first, has_new_flags) ? &cases[i].held : &cases[i].suspect.instructions) =
            share * cost_change(&first->group);
        unshared += cases[i].held;
    }
    return unshared;
}

static bool was_read(const Change *change, const Move *move)
{
    g_autofree char *inside = g_build_filename(CHECKOUT_INSIDE, change_last_path(change), NULL);
    return g_hash_table_contains(move->opened, inside);
}

/* Why a change may have caused a cost that lands far from it. The likeliest comes last. */
typedef enum {
    MOTIVE_NONE,
    MOTIVE_NEVER_RAN,
    MOTIVE_HAS_NO_CODE, /* A struct's layout, say. */
    MOTIVE_IS_BESIDE_CODE,
    MOTIVE_RAN,
    MOTIVE_HOLDS_THE_MOVE,
    MOTIVE_IS_A_USED_DEFINITION,
    MOTIVE_WAS_READ,
    MOTIVE_MOVED_LIKEWISE,
    MOTIVE_SETS_FLAGS,
    MOTIVE_COUNT,
} Motive;

static Motive motive_of(const Charges *charges, const Case *cases, guint index, double cost,
                        const Move *move)
{
    const Case *one = &cases[index];
    const Change *change = one->suspect.change;

    if (sets_flags(one->suspect.line))
        return MOTIVE_SETS_FLAGS;
    if (one->suspect.instructions / cost > 2 * SIGNIFICANT)
        return MOTIVE_MOVED_LIKEWISE;
    if (was_read(change, move))
        return change->is_inert ? MOTIVE_NEVER_RAN : MOTIVE_WAS_READ;
    if (change->is_inert || path_is_prose(change_last_path(change)))
        return MOTIVE_NONE;
    if (heat(&one->own) > 0 && change->is_definition)
        return MOTIVE_IS_A_USED_DEFINITION;
    if (one->held / cost > 0.5)
        return MOTIVE_HOLDS_THE_MOVE;
    if (heat(&one->own) > 0)
        return MOTIVE_RAN;
    if (heat(&cases[charges->accounts[index].group].group) > 0)
        return MOTIVE_IS_BESIDE_CODE;
    return !one->suspect.line || one->suspect.line->reach == REACH_MISSED ? MOTIVE_NEVER_RAN
                                                                          : MOTIVE_HAS_NO_CODE;
}

static double weight_of(const Case *one, Motive motive)
{
    return motive == MOTIVE_MOVED_LIKEWISE ? fabs(one->suspect.instructions) : heat(&one->own);
}

static void place_indirect_cost(const Charges *charges, Case *cases, double cost, const Move *move)
{
    Case *best = NULL;
    Motive strongest = MOTIVE_NONE;
    guint having[MOTIVE_COUNT] = { 0 }, rivals = 0;

    for (guint i = 0; i < charges->changes->all->len; i++) {
        Motive motive = motive_of(charges, cases, i, cost, move);
        having[motive]++;
        if (motive > strongest || (best && motive == strongest &&
                                   weight_of(&cases[i], motive) > weight_of(best, motive))) {
            best = &cases[i];
            strongest = motive;
        }
    }
    if (!best)
        return;

    /* That a line ran is weak evidence, so then even a change with no code is a rival. */
    for (Motive motive = strongest <= MOTIVE_RAN ? MIN(strongest, MOTIVE_HAS_NO_CODE) : MOTIVE_RAN;
         motive < MOTIVE_COUNT; motive++)
        rivals += having[motive];
    best->suspect.instructions += cost;
    best->suspect.indirect = cost;
    best->suspect.is_guess = rivals > 1;
}

static double rank_of(const Case *one, const Move *move)
{
    if (!move->time_change)
        return copysign(1, move->change) * one->suspect.instructions;

    return move->time_change * (cost_change_in_cycles(&one->own) + one->suspect.indirect) +
           WEIGHT_OF_HEAT * heat(&one->own);
}

static int compare_ranks(const void *left, const void *right)
{
    const Suspect *a = left, *b = right;
    return (a->rank < b->rank) - (a->rank > b->rank);
}

GArray *suspects_find(const Charges *charges, const Move *move)
{
    g_autofree Case *cases = open_cases(charges, move);
    double elsewhere = cost_change(&charges->elsewhere) + share_groups(charges, cases);
    if (fabs(elsewhere) > SIGNIFICANT * fabs(move->change) && !move->time_change)
        place_indirect_cost(charges, cases, elsewhere, move);

    double largest = 0;
    for (guint i = 0; i < charges->changes->all->len; i++)
        largest = MAX(largest, fabs(cases[i].suspect.instructions));

    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    for (guint i = 0; i < charges->changes->all->len; i++) {
        cases[i].suspect.rank = rank_of(&cases[i], move);
        bool may_be_slow =
            move->time_change && motive_of(charges, cases, i, INFINITY, move) >= MOTIVE_HAS_NO_CODE;
        if (may_be_slow || fabs(cases[i].suspect.instructions) > largest / 1000)
            g_array_append_val(suspects, cases[i].suspect);
    }

    g_array_sort(suspects, compare_ranks);
    return suspects;
}
