#include "worker/explain/throughput/pieces.h"

#include "worker/explain/binary.h"

#include <string.h>

#define MAX_INSTRUCTIONS 5000
#define MAX_LOOPS 8
#define MAX_REGIONS 1000

static const char EMPTY[] = "it has no instructions that can be analysed";

typedef struct {
    const Script *script;
    const bool *starts_function;
    const Instruments *instruments;
    GHashTable *labels; /* To the statement's number. */
    json_t *names;      /* How many pieces have asked for each. */
    GPtrArray *pieces;
} Cutter;

const char *piece_kind_name(PieceKind kind)
{
    return (const char *[]){ "region", "function", "loop", "file" }[kind];
}

static void piece_free(void *data)
{
    Piece *piece = data;
    g_free(piece->title);
    g_free(piece->name);
    g_free(piece->symbol);
    g_string_free(piece->assembly, TRUE);
    g_array_unref(piece->instruments);
    g_free(piece);
}

/* llvm-mca's figures for a landing pad and for a repeated instruction are no estimates. */
static void fill(Piece *piece, const Cutter *cutter, guint start, guint end)
{
    Instruments current = { 0 };

    for (guint i = start; i < end && (!piece->problem || piece->problem == EMPTY); i++) {
        const Statement *statement = script_at(cutter->script, i);
        if (statement->kind == STATEMENT_UNKNOWN)
            piece->problem = "it holds bytes that LLVM does not read as an instruction of this CPU";
        if (statement->kind != STATEMENT_INSTRUCTION || g_str_has_prefix(statement->text, "endbr"))
            continue;
        if (g_str_has_prefix(statement->text, "rep ") ||
            g_str_has_prefix(statement->text, "repne ")) {
            piece->string_instructions++;
            continue;
        }

        instruments_append(piece->assembly, &current, cutter->instruments[i]);
        g_string_append_printf(piece->assembly, "%s\n", statement->text);
        g_array_append_val(piece->instruments, current);
        piece->problem = NULL;
        piece->calls += statement->control == CONTROL_CALL;
        if (piece->instruments->len > MAX_INSTRUCTIONS)
            piece->problem = "it has more than " G_STRINGIFY(MAX_INSTRUCTIONS) " instructions";
    }
}

static Piece *add_piece(const Cutter *cutter, PieceKind kind, const char *name, const char *symbol)
{
    json_int_t namesakes = json_get_integer(cutter->names, name) + 1;
    json_object_set_new_nocheck(cutter->names, name, json_integer(namesakes));

    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){
        .kind = kind,
        .name = namesakes > 1 ? g_strdup_printf("%s #%d", name, (int)namesakes) : g_strdup(name),
        .symbol = g_strdup(symbol),
        .assembly = g_string_new(NULL),
        .instruments = g_array_new(FALSE, FALSE, sizeof(Instruments)),
        .problem = EMPTY,
    };
    piece->title = g_strdup(piece->name);
    g_ptr_array_add(cutter->pieces, piece);
    return piece;
}

/* An end without a name is for the region that began last. */
static guint *find_open_region(const Script *script, const GArray *open, const char *name)
{
    for (guint i = open->len; i-- > 0;) {
        guint *begin = &g_array_index(open, guint, i);
        if (!*name || g_str_equal(script_at(script, *begin)->text, name))
            return begin;
    }
    return NULL;
}

static void add_region(const Cutter *cutter, guint begin, guint end)
{
    const char *name = script_at(cutter->script, begin)->text;
    fill(add_piece(cutter, PIECE_REGION, *name ? name : "unnamed region", name), cutter, begin,
         end);
}

static bool add_regions(const Cutter *cutter, GError **error)
{
    const Script *script = cutter->script;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < script->statements->len; i++) {
        const Statement *marker = script_at(script, i);
        if (marker->kind == STATEMENT_BEGIN)
            g_array_append_val(open, i);
        if (open->len + cutter->pieces->len > MAX_REGIONS)
            return fail(error, ERROR_TOO_LARGE, "it has more than %d regions", MAX_REGIONS);
        if (marker->kind != STATEMENT_END)
            continue;

        const guint *begin = find_open_region(script, open, marker->text);
        if (!begin)
            return fail(error, ERROR_INVALID, "'LLVM-MCA-END%s%.80s' ends no region that has begun",
                        *marker->text ? " " : "", marker->text);
        add_region(cutter, *begin, i);
        g_array_remove_index(open, begin - (guint *)open->data);
    }

    for (guint i = 0; i < open->len; i++)
        add_region(cutter, g_array_index(open, guint, i), script->statements->len);
    return true;
}

/* The number of the label that it jumps to; G_MAXUINT if there is none. */
static guint target_of(const Cutter *cutter, guint jump)
{
    const char *label = script_at(cutter->script, jump)->target;
    void *place;
    return label && g_hash_table_lookup_extended(cutter->labels, label, NULL, &place)
               ? GPOINTER_TO_UINT(place)
               : G_MAXUINT;
}

/* A block that was put out of line also jumps backwards, but nothing leads from there to it. */
static bool comes_round(const Cutter *cutter, guint start, guint jump)
{
    g_autofree bool *is_reached = g_new0(bool, jump - start + 1);
    is_reached[0] = true;

    for (guint i = start; i < jump; i++) {
        Control control = script_at(cutter->script, i)->control;
        guint target = target_of(cutter, i);
        if (is_reached[i - start] && control != CONTROL_JUMP && control != CONTROL_RETURN)
            is_reached[i + 1 - start] = true;
        if (is_reached[i - start] && target > i && target <= jump)
            is_reached[target - start] = true;
    }
    return is_reached[jump - start];
}

/* Run straight through, a function's first instructions would cut its loop's chains, and a slower
 * loop could look faster. So the loops are pieces of their own. */
static void add_function(const Cutter *cutter, guint start, guint end)
{
    const char *symbol = script_at(cutter->script, start)->text;
    g_autofree char *name = symbol_source_name(symbol);
    Piece *function = add_piece(cutter, PIECE_FUNCTION, name, symbol);
    guint count = 0;

    for (guint i = start; i < end && count < MAX_LOOPS; i++) {
        guint target = target_of(cutter, i);
        if (target < start || target > i || i - target > 2 * MAX_INSTRUCTIONS ||
            !comes_round(cutter, target, i))
            continue;

        g_autofree char *loop = g_strdup_printf("%s, loop %u", function->name, ++count);
        fill(add_piece(cutter, PIECE_LOOP, loop, symbol), cutter, target, i + 1);
        fill(function, cutter, start, target);
        start = i + 1;
    }

    fill(function, cutter, start, end);
    if (count > 0) {
        g_free(function->title);
        function->title = g_strdup_printf("%s, outside its loops", function->name);
    }
}

static void add_functions(const Cutter *cutter)
{
    const Script *script = cutter->script;

    for (guint start = 0; start < script->statements->len; start++) {
        if (!cutter->starts_function[start])
            continue;

        /* Names with nothing between them are one function's. */
        guint end = start + 1;
        for (bool has_code = false; end < script->statements->len; end++) {
            StatementKind kind = script_at(script, end)->kind;
            if (kind == STATEMENT_BOUNDARY || (has_code && cutter->starts_function[end]))
                break;
            has_code |= kind == STATEMENT_INSTRUCTION || kind == STATEMENT_UNKNOWN;
        }
        add_function(cutter, start, end);
    }
}

/* Written by hand, a function's inner labels look like its name, but are jumped to. */
static bool *find_function_starts(const Cutter *cutter)
{
    const Script *script = cutter->script;
    guint count = script->statements->len;

    g_autofree bool *is_target = g_new0(bool, count + 1);
    for (guint i = 0; i < count; i++)
        is_target[MIN(target_of(cutter, i), count)] = true;

    bool *starts = g_new0(bool, count + 1), is_in_function = false;
    for (guint i = 0; i < count; i++) {
        const Statement *statement = script_at(script, i);
        bool is_inner = is_target[i] || (is_target[i + 1] && statement[1].kind == STATEMENT_LABEL);

        starts[i] = statement->kind == STATEMENT_SYMBOL &&
                    (g_hash_table_contains(script->declared, statement->text) || !is_inner ||
                     !is_in_function);
        is_in_function = starts[i] || (is_in_function && statement->kind != STATEMENT_BOUNDARY);
    }
    return starts;
}

GPtrArray *pieces_of(const Script *script, GError **error)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < script->statements->len; i++)
        if (script_at(script, i)->kind == STATEMENT_LABEL ||
            script_at(script, i)->kind == STATEMENT_SYMBOL)
            g_hash_table_insert(labels, script_at(script, i)->text, GUINT_TO_POINTER(i));

    g_autoptr(json_t) names = json_object();
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(piece_free);
    Cutter cutter = { .script = script, .labels = labels, .names = names, .pieces = pieces };

    g_autofree bool *starts = find_function_starts(&cutter);
    g_autofree Instruments *instruments = instruments_of(script, starts, error);
    cutter.starts_function = starts;
    cutter.instruments = instruments;
    if (!instruments || !add_regions(&cutter, error))
        return NULL;

    json_object_clear(names);
    add_functions(&cutter);
    if (pieces->len == 0)
        fill(add_piece(&cutter, PIECE_FILE, "whole file", ""), &cutter, 0, script->statements->len);
    return g_steal_pointer(&pieces);
}
