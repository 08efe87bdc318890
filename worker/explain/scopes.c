/* libdw's own lookup walks the whole unit for each address; here it is walked once. */
#include "worker/explain/scopes.h"

#include <dwarf.h>

#define MAX_NESTING 256

typedef struct {
    Dwarf_Addr start, end;
    const Scope *scope;
    int around; /* The index of the range that holds this one, or -1. */
} Range;

struct Scopes {
    GPtrArray *all;
    GArray *ranges; /* By start; of those that start together, the outermost first. */
    Dwarf_Files *files;
};

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number);
    return number;
}

/* Returns NULL for a function that has no code here. */
static const Scope *add_scope(Scopes *scopes, Dwarf_Die *die, const Scope *caller)
{
    Scope *scope = NULL;
    Range range;
    Dwarf_Addr base;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;) {
        if (!scope)
            g_ptr_array_add(scopes->all, scope = g_new(Scope, 1));
        range.scope = scope;
        g_array_append_val(scopes->ranges, range);
    }

    if (scope)
        *scope = (Scope){
            .caller = caller,
            .call_file = dwarf_filesrc(scopes->files, number_of(die, DW_AT_call_file), NULL, NULL),
            .call_line = (int)number_of(die, DW_AT_call_line),
            .name = text_of(die, DW_AT_name),
            .linkage_name = text_of(die, DW_AT_linkage_name),
            .first_line = (int)number_of(die, DW_AT_decl_line),
        };
    return scope;
}

static void add_children(Scopes *scopes, Dwarf_Die *parent, const Scope *around, int nesting)
{
    Dwarf_Die die;
    if (nesting > MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;

    do {
        int tag = dwarf_tag(&die);
        const Scope *scope = NULL;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            scope = add_scope(scopes, &die, tag == DW_TAG_subprogram ? NULL : around);
        add_children(scopes, &die, scope ? scope : around, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static int compare_ranges(const void *left, const void *right)
{
    const Range *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end < b->end) - (a->end > b->end);
}

static int range_around(const GArray *ranges, int index, Dwarf_Addr address)
{
    while (index >= 0 && g_array_index(ranges, Range, index).end <= address)
        index = g_array_index(ranges, Range, index).around;
    return index;
}

Scopes *scopes_new(Dwarf_Die *unit)
{
    Scopes *scopes = g_new0(Scopes, 1);
    scopes->all = g_ptr_array_new_with_free_func(g_free);
    scopes->ranges = g_array_new(FALSE, FALSE, sizeof(Range));

    dwarf_getsrcfiles(unit, &scopes->files, NULL);
    add_children(scopes, unit, NULL, 0);

    /* The sort is stable, and parents were added before their children. */
    g_array_sort(scopes->ranges, compare_ranges);
    for (guint i = 0; i < scopes->ranges->len; i++) {
        Range *range = &g_array_index(scopes->ranges, Range, i);
        range->around = range_around(scopes->ranges, (int)i - 1, range->start);
    }
    return scopes;
}

void scopes_free(Scopes *scopes)
{
    g_ptr_array_unref(scopes->all);
    g_array_unref(scopes->ranges);
    g_free(scopes);
}

const Scope *scopes_at(const Scopes *scopes, guint64 address)
{
    guint low = 0, high = scopes->ranges->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(scopes->ranges, Range, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }

    int index = range_around(scopes->ranges, (int)low - 1, address);
    return index < 0 ? NULL : g_array_index(scopes->ranges, Range, index).scope;
}
