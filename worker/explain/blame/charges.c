#include "worker/explain/blame/charges.h"

#include "worker/explain/source_text.h"

double cost_change(const Cost *cost)
{
    return cost->instructions[SIDE_HEAD] - cost->instructions[SIDE_BASE];
}

double cost_change_in_cycles(const Cost *cost)
{
    return cost->cycles[SIDE_HEAD] - cost->cycles[SIDE_BASE];
}

double cost_heat(const Cost *cost)
{
    return MAX(cost->instructions[SIDE_BASE], cost->instructions[SIDE_HEAD]);
}

void cost_add(Cost *sum, const Cost *more)
{
    for (SideName side = SIDE_BASE; side <= SIDE_HEAD; side++) {
        sum->instructions[side] += more->instructions[side];
        sum->cycles[side] += more->cycles[side];
    }
    sum->in_callees += more->in_callees;
}

static guint group_of(Charges *charges, guint change)
{
    Account *accounts = charges->accounts;
    while (accounts[change].group != change)
        change = accounts[change].group = accounts[accounts[change].group].group;
    return change;
}

static void join(Charges *charges, Function *function, Change *change)
{
    if (!function->change)
        function->change = change;

    guint one = group_of(charges, function->change->index),
          other = group_of(charges, change->index);
    charges->accounts[MAX(one, other)].group = MIN(one, other);
}

static bool lies_within(const Change *change, const Function *function, SideName side)
{
    /* On a side where it has no lines, it stands between its start and the line before. */
    return change->start[side] <= function->last_line[side] &&
           change->end[side] > function->first_line[side];
}

static void join_by_place(Charges *charges, Function *function, SideName side)
{
    const GPtrArray *changes = function->file[side] ? function->file[side]->changes : NULL;

    for (guint i = 0; changes && i < changes->len; i++) {
        Change *change = changes->pdata[i];
        if (!change->is_inert && lies_within(change, function, side))
            join(charges, function, change);
    }
}

/* A function that is new, gone, moved or renamed belongs with the changed lines that name it. */
static void join_by_name(Charges *charges, GHashTable *one_sided)
{
    g_autoptr(GString) name = g_string_new(NULL);

    for (guint i = 0; i < charges->changes->lines->len; i++) {
        const ChangedLine *line = charges->changes->lines->pdata[i];
        for (const char *at = line->diff->text; line->is_code && text_next_name(&at, name);) {
            Function *function = g_hash_table_lookup(one_sided, name->str);
            if (function)
                join(charges, function, line->change);
        }
    }
}

static void join_by_use(Charges *charges, const Survey *survey)
{
    for (guint i = 0; i < survey->spots->len; i++) {
        const Spot *spot = &g_array_index(survey->spots, Spot, i);
        Change *used = changes_used_by(charges->changes, survey->side, spot->file, spot->line);
        if (used && spot->function)
            join(charges, spot->function, used);
    }
}

static void form_groups(Charges *charges, GHashTable *functions, Survey *const surveys[2])
{
    g_autoptr(GHashTable) one_sided = g_hash_table_new(g_str_hash, g_str_equal);

    GHashTableIter each;
    Function *function;
    g_hash_table_iter_init(&each, functions);
    while (g_hash_table_iter_next(&each, NULL, (void **)&function)) {
        join_by_place(charges, function, SIDE_BASE);
        join_by_place(charges, function, SIDE_HEAD);
        if (function->change && !(function->file[SIDE_BASE] && function->file[SIDE_HEAD]))
            g_hash_table_insert(one_sided, function->short_name, function);
    }

    join_by_name(charges, one_sided);
    join_by_use(charges, surveys[SIDE_BASE]);
    join_by_use(charges, surveys[SIDE_HEAD]);
    for (guint i = 0; i < charges->changes->all->len; i++)
        charges->accounts[i].group = group_of(charges, i);
}

static void note_function(Account *account, const Spot *spot, double cost)
{
    if (spot->function && cost >= account->most) {
        account->function = spot->function;
        account->most = cost;
    }
}

/* Where the stretch's instructions go, with those of what it calls; NULL leaves it to its caller.
 */
static Cost *find_owner(Charges *charges, const Survey *survey, const Stretch *stretch)
{
    for (guint i = 0; charges->accounts && stretch && i < stretch->spot_count; i++) {
        const Spot *spot = &g_array_index(survey->spots, Spot, stretch->first_spot + i);

        const ChangedLine *line = source_file_line(spot->file, spot->line);
        if (line && !line->change->is_inert) {
            note_function(&charges->accounts[line->change->index], spot, stretch->instructions);
            charges->line_functions[line->index] = spot->function;
            return &charges->lines[line->index];
        }

        const Change *used =
            changes_used_by(charges->changes, survey->side, spot->file, spot->line);
        if (used) {
            note_function(&charges->accounts[used->index], spot, stretch->instructions);
            return &charges->accounts[used->index].through_users;
        }

        if (spot->function && spot->function->change) {
            note_function(&charges->accounts[spot->function->change->index], spot, 0);
            return &charges->accounts[charges->accounts[spot->function->change->index].group]
                        .around;
        }
    }
    return NULL;
}

/* Moves a cost out of `elsewhere`, where all of it starts. */
static void charge(Charges *charges, Cost *owner, SideName side, double instructions, double cycles)
{
    owner->instructions[side] += instructions;
    owner->cycles[side] += cycles;
    charges->elsewhere.instructions[side] -= instructions;
}

/* Returns the share of the routine's instructions that is left for its callers. */
static double charge_routine(Charges *charges, const Survey *survey, const Routine *routine,
                             double scale)
{
    const GArray *stretches = g_hash_table_lookup(survey->stretches, routine);
    double charged = 0;

    for (guint i = 0; stretches && i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        Cost *owner = find_owner(charges, survey, stretch);
        if (owner) {
            charge(charges, owner, survey->side, scale * stretch->instructions,
                   scale * stretch->cycles);
            charged += stretch->instructions;
        }
    }
    return 1 - charged / (double)routine->instructions;
}

static void charge_side(Charges *charges, const Survey *survey, double scale)
{
    const Execution *execution = survey->execution;
    charges->elsewhere.instructions[survey->side] = scale * (double)execution->instructions;

    g_autofree double *shares = g_new(double, execution->routines->len);
    g_autoptr(GHashTable) share_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < execution->routines->len; i++) {
        shares[i] = charge_routine(charges, survey, execution->routines->pdata[i], scale);
        g_hash_table_insert(share_of, execution->routines->pdata[i], &shares[i]);
    }

    const Context *contexts = (Context *)execution->contexts->data;
    g_autofree Cost **owners = g_new0(Cost *, execution->contexts->len);
    for (guint i = 0; i < execution->contexts->len; i++) {
        const Context *context = &contexts[i];
        const Stretch *call = survey_stretch_at(survey, context->caller, context->site);
        Cost *owner = find_owner(charges, survey, call);
        owners[i] = owner ? owner : owners[context->parent];

        const double *share = g_hash_table_lookup(share_of, context->routine);
        double instructions = share ? scale * *share * (double)context->instructions : 0;
        if (owners[i]) {
            charge(charges, owners[i], survey->side, instructions, instructions);
            owners[i]->in_callees += survey->side == SIDE_HEAD ? instructions : -instructions;
        }
    }
}

Charges *charges_new(const Changes *changes, GHashTable *functions, Survey *const surveys[2],
                     const double scales[2])
{
    Charges *charges = g_new(Charges, 1);
    *charges = (Charges){
        .changes = changes,
        .lines = g_new0(Cost, changes->lines->len),
        .line_functions = g_new0(const Function *, changes->lines->len),
        .accounts = g_new0(Account, changes->all->len),
    };
    for (guint i = 0; i < changes->all->len; i++)
        charges->accounts[i].group = i;

    form_groups(charges, functions, surveys);
    charge_side(charges, surveys[SIDE_BASE], scales[SIDE_BASE]);
    charge_side(charges, surveys[SIDE_HEAD], scales[SIDE_HEAD]);
    return charges;
}

void charges_free(Charges *charges)
{
    g_free(charges->lines);
    g_free(charges->line_functions);
    g_free(charges->accounts);
    g_free(charges);
}
