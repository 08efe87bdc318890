#include "worker/explain/throughput/selection.h"

#include "core/json.h"
#include "worker/explain/throughput/x86.h"

#include <math.h>

#define MAX_SELECTED 10
#define HOT_SHARE 0.01

/* A lighter loop says nothing of why its function moved. */
#define LEAST_SHARE 0.0005

/* A function has moved by this share of all the base's instructions. */
#define MOVED_SHARE 0.001

/* Paths with this much in common are ways round one loop. */
#define OVERLAP 0.66

static bool is_about(double a, double b)
{
    return fabs(a - b) <= 0.02 * MAX(a, b);
}

static bool have_one_fingerprint(const Routine *base, const Routine *head)
{
    g_autofree char *a = x86_fingerprint(base), *b = x86_fingerprint(head);
    return a && g_strcmp0(a, b) == 0;
}

/* A compiler reorders what it inlines, and other data takes another path through the same code. */
static bool is_same_code(const Loop *base, const Loop *head)
{
    const Path *a = base->path, *b = head->path;
    bool is_alike = g_str_equal(base->shape, head->shape) ||
                    (x86_likeness(a->steps, b->steps) == 1 && is_about(a->cycles, b->cycles));
    return (is_alike && a->repeated == b->repeated) || have_one_fingerprint(a->routine, b->routine);
}

const char *twins_status(Twins twins)
{
    if (!twins.loops[SIDE_BASE] || !twins.loops[SIDE_HEAD])
        return twins.loops[SIDE_HEAD] ? "added" : "removed";
    return is_same_code(twins.loops[SIDE_BASE], twins.loops[SIDE_HEAD]) ? "same" : "changed";
}

static double share_of(Twins twins)
{
    return MAX(twins.loops[SIDE_BASE] ? twins.loops[SIDE_BASE]->share : 0,
               twins.loops[SIDE_HEAD] ? twins.loops[SIDE_HEAD]->share : 0);
}

static double cycles_of(const Loop *loop)
{
    return loop ? loop->path->cycles * (double)loop->path->passes : 0;
}

static int compare_shares(const void *left, const void *right)
{
    double a = share_of(*(const Twins *)left), b = share_of(*(const Twins *)right);
    return (a < b) - (a > b);
}

static int compare_changes(const void *left, const void *right)
{
    const Twins *one = left, *other = right;
    double a = fabs(cycles_of(one->loops[SIDE_HEAD]) - cycles_of(one->loops[SIDE_BASE]));
    double b = fabs(cycles_of(other->loops[SIDE_HEAD]) - cycles_of(other->loops[SIDE_BASE]));
    return (a < b) - (a > b);
}

/* The set of their names. */
static GHashTable *find_moved_functions(const Execution *const executions[SIDES])
{
    g_autoptr(json_t) changes = json_object();
    double total = 0;

    for (int side = SIDE_BASE; side < SIDES; side++) {
        for (guint i = 0; i < executions[side]->routines->len; i++) {
            const Routine *routine = executions[side]->routines->pdata[i];
            g_autofree char *name = routine_name(routine);
            double change = (side == SIDE_HEAD ? 1 : -1) * (double)routine->instructions;

            json_object_set_new_nocheck(changes, name,
                                        json_real(json_get_number(changes, name) + change));
            total += side == SIDE_BASE ? (double)routine->instructions : 0;
        }
    }

    GHashTable *moved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *name;
    json_t *change;
    json_object_foreach(changes, name, change)
        if (fabs(json_number_value(change)) >= MOVED_SHARE * total)
            g_hash_table_add(moved, g_strdup(name));
    return moved;
}

/* Twins come by their share, so the first of a function is its hottest. */
static bool claims_function(Twins twins, GHashTable *moved)
{
    bool claims = false;
    for (int side = SIDE_BASE; moved && side < SIDES; side++)
        claims |= twins.loops[side] && g_hash_table_remove(moved, twins.loops[side]->function);
    return claims;
}

/* Its cost moved only from one name to another. */
static bool has_only_moved_house(Twins twins)
{
    const Loop *base = twins.loops[SIDE_BASE], *head = twins.loops[SIDE_HEAD];
    return base && head && !g_str_equal(base->function, head->function) &&
           is_about((double)base->path->passes, (double)head->path->passes) &&
           is_same_code(base, head);
}

static bool has_routine_like(const Execution *execution, const Routine *wanted)
{
    for (guint i = 0; wanted->symbol && i < execution->routines->len; i++) {
        const Routine *routine = execution->routines->pdata[i];
        if (routine->symbol && g_str_equal(routine->symbol->name, wanted->symbol->name) &&
            have_one_fingerprint(routine, wanted))
            return true;
    }
    return false;
}

/* A loop without a twin may be in both builds, and have run in only one. */
static bool is_changed(Twins twins, const Execution *const executions[SIDES])
{
    const Loop *base = twins.loops[SIDE_BASE], *head = twins.loops[SIDE_HEAD];
    if (base && head)
        return !is_same_code(base, head);
    return !has_routine_like(executions[head ? SIDE_BASE : SIDE_HEAD],
                             twins_newest(twins)->path->routine);
}

static bool overlaps(const Loop *one, const Loop *other)
{
    if (!one || !other || one->path->routine != other->path->routine)
        return false;

    const GArray *steps = one->path->steps, *others = other->path->steps;
    guint shared = 0;
    for (guint i = 0; i < steps->len; i++)
        for (guint j = 0; j < others->len; j++)
            shared +=
                g_array_index(steps, Step, i).address == g_array_index(others, Step, j).address;
    return shared >= OVERLAP * MIN(steps->len, others->len);
}

/* A path that did not change says nothing of the loop's other paths. */
static bool repeats_any(const GArray *selected, Twins twins)
{
    for (guint i = 0; i < selected->len; i++) {
        Twins shown = g_array_index(selected, Twins, i);
        if ((overlaps(shown.loops[SIDE_BASE], twins.loops[SIDE_BASE]) ||
             overlaps(shown.loops[SIDE_HEAD], twins.loops[SIDE_HEAD])) &&
            !g_str_equal(twins_status(shown), "same"))
            return true;
    }
    return false;
}

GArray *selection_of(const Pairing *pairing, const Execution *const executions[SIDES],
                     bool has_moved)
{
    g_autoptr(GHashTable) moved = has_moved ? find_moved_functions(executions) : NULL;
    g_autoptr(GArray) all = g_array_copy(pairing->twins);
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(Twins));
    GArray *selected = g_array_new(FALSE, FALSE, sizeof(Twins));

    g_array_sort(all, compare_shares);
    for (guint i = 0; i < all->len && share_of(g_array_index(all, Twins, i)) >= LEAST_SHARE; i++) {
        Twins twins = g_array_index(all, Twins, i);
        if (claims_function(twins, moved) && !has_only_moved_house(twins))
            g_array_append_val(selected, twins);
        else if (share_of(twins) >= HOT_SHARE && is_changed(twins, executions))
            g_array_append_val(changed, twins);
    }

    g_array_sort(changed, compare_changes);
    for (guint i = 0; i < changed->len; i++) {
        Twins twins = g_array_index(changed, Twins, i);
        if (!repeats_any(selected, twins))
            g_array_append_val(selected, twins);
    }

    g_array_sort(selected, compare_changes);
    return g_array_set_size(selected, MIN(selected->len, MAX_SELECTED));
}
