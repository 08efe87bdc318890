#include "worker/explain/lines.h"

#include <dwarf.h>

/* Addresses that one compilation unit covers. Clang writes no index of these, so we make one. */
typedef struct {
    Dwarf_Addr start, end;
    Dwarf_Die unit;
} Span;

struct Lines {
    GArray *spans;     /* By address. */
    GHashTable *files; /* From libdw's string to ours. */
    GStringChunk *names;
};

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

Lines *lines_new(Binary *binary)
{
    Lines *lines = g_new(Lines, 1);
    lines->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    lines->files = g_hash_table_new(NULL, NULL);
    lines->names = g_string_chunk_new(4096);

    Dwarf *dwarf = binary ? binary_dwarf(binary) : NULL;
    Dwarf_CU *unit = NULL;
    Span span;
    while (dwarf && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &span.unit, NULL) == 0) {
        Dwarf_Addr base;
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&span.unit, at, &base, &span.start, &span.end)) > 0;)
            if (span.start > 1 && span.start < span.end) /* Discarded code is put at 0 or 1. */
                g_array_append_val(lines->spans, span);
    }

    g_array_sort(lines->spans, compare_spans);
    return lines;
}

void lines_free(Lines *lines)
{
    g_array_unref(lines->spans);
    g_hash_table_unref(lines->files);
    g_string_chunk_free(lines->names);
    g_free(lines);
}

static const char *whole_path(Lines *lines, Dwarf_Die *unit, const char *name)
{
    char *known = g_hash_table_lookup(lines->files, name);
    if (known || !name)
        return known;

    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path = folder && g_path_is_absolute(folder)
                                ? g_canonicalize_filename(name, folder)
                                : g_strdup(name);

    known = g_string_chunk_insert_const(lines->names, path);
    g_hash_table_insert(lines->files, (void *)name, known);
    return known;
}

Place lines_at(Lines *lines, guint64 address)
{
    if (lines->spans->len == 0)
        return (Place){ 0 };

    Span *span =
        bsearch(&address, lines->spans->data, lines->spans->len, sizeof(Span), compare_with_span);
    Dwarf_Line *row = span ? dwarf_getsrc_die(&span->unit, address) : NULL;

    int line;
    if (!row || dwarf_lineno(row, &line) != 0)
        return (Place){ 0 };
    return (Place){ whole_path(lines, &span->unit, dwarf_linesrc(row, NULL, NULL)), line };
}
