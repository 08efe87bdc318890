#include "worker/explain/lines.h"

#include <dwarf.h>

typedef struct {
    Dwarf_Die die;
    Scopes *scopes; /* Read when first needed. */
    bool is_ignored;
} Unit;

/* Addresses that one unit covers. Clang writes no index of these, so we make one. */
typedef struct {
    Dwarf_Addr start, end;
    Unit *unit;
} Span;

struct Lines {
    const Binary *binary;
    GPtrArray *units;
    GArray *spans;     /* By address. */
    GHashTable *files; /* From libdw's string to ours. */
    GStringChunk *names;
    GHashTable *stand_ins; /* From a Symbol to its Scope. */
};

static void unit_free(void *data)
{
    Unit *unit = data;
    g_clear_pointer(&unit->scopes, scopes_free);
    g_free(unit);
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_with_span(const void *key, const void *element)
{
    Dwarf_Addr address = *(const Dwarf_Addr *)key;
    const Span *span = element;
    return (address >= span->end) - (address < span->start);
}

static void add_unit(Lines *lines, Dwarf_Die die)
{
    Span span = { .unit = g_new0(Unit, 1) };
    span.unit->die = die;
    g_ptr_array_add(lines->units, span.unit);

    Dwarf_Addr base;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &span.start, &span.end)) > 0;)
        if (span.start > 1 && span.start < span.end) /* Discarded code is put at 0 or 1. */
            g_array_append_val(lines->spans, span);
}

Lines *lines_new(Binary *binary)
{
    Lines *lines = g_new(Lines, 1);
    lines->binary = binary;
    lines->stand_ins = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    lines->units = g_ptr_array_new_with_free_func(unit_free);
    lines->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    lines->files = g_hash_table_new(NULL, NULL);
    lines->names = g_string_chunk_new(4096);

    Dwarf *dwarf = binary ? binary_dwarf(binary) : NULL;
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_unit(lines, die);

    g_array_sort(lines->spans, compare_spans);
    return lines;
}

void lines_free(Lines *lines)
{
    g_ptr_array_unref(lines->units);
    g_array_unref(lines->spans);
    g_hash_table_unref(lines->files);
    g_string_chunk_free(lines->names);
    g_hash_table_unref(lines->stand_ins);
    g_free(lines);
}

bool lines_are_known(const Lines *lines)
{
    return lines->spans->len > 0;
}

static const char *whole_path(Lines *lines, Unit *unit, const char *name)
{
    char *known = g_hash_table_lookup(lines->files, name);
    if (known || !name)
        return known;

    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
    g_autofree char *path = folder && g_path_is_absolute(folder)
                                ? g_canonicalize_filename(name, folder)
                                : g_strdup(name);

    known = g_string_chunk_insert_const(lines->names, path);
    g_hash_table_insert(lines->files, (void *)name, known);
    return known;
}

static Unit *unit_at(const Lines *lines, guint64 address)
{
    if (!lines_are_known(lines))
        return NULL;

    const Span *span =
        bsearch(&address, lines->spans->data, lines->spans->len, sizeof(Span), compare_with_span);
    return span && !span->unit->is_ignored ? span->unit : NULL;
}

static Place place_of(Lines *lines, Unit *unit, Dwarf_Line *row)
{
    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (Place){ 0 };
    return (Place){ whole_path(lines, unit, dwarf_linesrc(row, NULL, NULL)), line };
}

static Place place_of_call(Lines *lines, Unit *unit, const Scope *inlined)
{
    return (Place){ whole_path(lines, unit, inlined->call_file), inlined->call_line };
}

Place lines_at(Lines *lines, guint64 address)
{
    Unit *unit = unit_at(lines, address);
    return place_of(lines, unit, unit ? dwarf_getsrc_die(&unit->die, address) : NULL);
}

/* Assembly, and a build with -gsplit-dwarf, have lines but describe no functions here. */
static const Scope *scope_of_symbol(Lines *lines, guint64 address)
{
    const Symbol *symbol = binary_symbol_at(lines->binary, address);
    Scope *scope = g_hash_table_lookup(lines->stand_ins, symbol);

    if (symbol && !scope) {
        scope = g_new(Scope, 1);
        *scope = (Scope){ .name = symbol->name,
                          .first_line = (int)lines_at(lines, symbol->address).line };
        g_hash_table_insert(lines->stand_ins, (void *)symbol, scope);
    }
    return scope;
}

void lines_frames_at(Lines *lines, guint64 address, GArray *frames)
{
    Unit *unit = unit_at(lines, address);
    if (!unit)
        return;
    if (!unit->scopes)
        unit->scopes = scopes_new(&unit->die);

    const Scope *scope = scopes_at(unit->scopes, address);
    Frame frame = { lines_at(lines, address), scope ? scope : scope_of_symbol(lines, address) };
    g_array_append_val(frames, frame);

    while (frame.function && frame.function->caller) {
        frame = (Frame){ place_of_call(lines, unit, frame.function), frame.function->caller };
        g_array_append_val(frames, frame);
    }
}

void lines_narrow(Lines *lines, bool (*is_wanted)(const char *file, void *data), void *data)
{
    for (guint i = 0; i < lines->units->len; i++) {
        Unit *unit = lines->units->pdata[i];
        Dwarf_Files *files;
        size_t count = 0;
        dwarf_getsrcfiles(&unit->die, &files, &count);

        unit->is_ignored = true;
        for (size_t j = 0; j < count && unit->is_ignored; j++) {
            const char *file = whole_path(lines, unit, dwarf_filesrc(files, j, NULL, NULL));
            unit->is_ignored = !file || !is_wanted(file, data);
        }
    }
}

void lines_visit(Lines *lines, void (*visit)(guint64 address, Place place, void *data), void *data)
{
    for (guint i = 0; i < lines->units->len; i++) {
        Unit *unit = lines->units->pdata[i];
        Dwarf_Lines *rows;
        size_t count = 0;
        if (!unit->is_ignored)
            dwarf_getsrclines(&unit->die, &rows, &count);

        for (size_t j = 0; j < count; j++) {
            Dwarf_Line *row = dwarf_onesrcline(rows, j);
            Dwarf_Addr address;
            bool is_end;
            if (dwarf_lineaddr(row, &address) != 0 || dwarf_lineendsequence(row, &is_end) != 0 ||
                is_end)
                continue;

            visit(address, place_of(lines, unit, row), data);
            const Scope *scope = unit->scopes ? scopes_at(unit->scopes, address) : NULL;
            for (; scope && scope->caller; scope = scope->caller)
                visit(address, place_of_call(lines, unit, scope), data);
        }
    }
}
