#include "worker/explain/throughput/choice.h"

#include "worker/explain/binary.h"

#define MAX_LISTED 12

const Piece *couple_newest(Couple couple)
{
    return couple.head ? couple.head : couple.base;
}

const char *couple_status(Couple couple)
{
    if (!couple.base || !couple.head)
        return couple.head ? "added" : "removed";
    if (couple.base->problem || couple.head->problem)
        return "unknown";

    bool is_same = g_string_equal(couple.base->assembly, couple.head->assembly) &&
                   couple.base->string_instructions == couple.head->string_instructions;
    return is_same ? "same" : "changed";
}

static bool answers_to(const Piece *piece, const char *name)
{
    g_autofree char *in_source = symbol_source_name(piece->symbol);
    return g_str_equal(piece->symbol, name) || g_str_equal(in_source, name);
}

static const GPtrArray *names_for(const Subject *subject, PieceKind kind)
{
    return kind == PIECE_REGION ? subject->regions : subject->functions;
}

static bool is_wanted(const Subject *subject, const Piece *piece, bool has_regions)
{
    if (subject->regions->len + subject->functions->len == 0)
        return !has_regions || piece->kind == PIECE_REGION;

    const GPtrArray *names = names_for(subject, piece->kind);
    for (guint i = 0; i < names->len; i++)
        if (answers_to(piece, names->pdata[i]))
            return true;
    return false;
}

/* Regions come first. */
static bool has_any_region(const GPtrArray *pieces)
{
    return pieces->len > 0 && ((Piece *)pieces->pdata[0])->kind == PIECE_REGION;
}

static char *key_of(const Piece *piece)
{
    return g_strdup_printf("%d %s", piece->kind, piece->name);
}

GArray *choice_of(const Subject *subject, const GPtrArray *base, const GPtrArray *head)
{
    bool has_regions = has_any_region(base) || has_any_region(head);
    GArray *couples = g_array_new(FALSE, FALSE, sizeof(Couple));
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < head->len; i++) {
        if (is_wanted(subject, head->pdata[i], has_regions)) {
            g_array_append_vals(couples, &(Couple){ NULL, head->pdata[i] }, 1);
            g_hash_table_insert(places, key_of(head->pdata[i]), GUINT_TO_POINTER(couples->len));
        }
    }

    for (guint i = 0; i < base->len; i++) {
        g_autofree char *key = key_of(base->pdata[i]);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (place > 0)
            g_array_index(couples, Couple, place - 1).base = base->pdata[i];
        else if (is_wanted(subject, base->pdata[i], has_regions))
            g_array_append_vals(couples, &(Couple){ base->pdata[i], NULL }, 1);
    }
    return couples;
}

static bool check_name(const GPtrArray *pieces, PieceKind kind, const char *name, const char *side,
                       GError **error)
{
    g_autoptr(GString) others = g_string_new(NULL);

    for (guint i = 0, count = 0; i < pieces->len; i++) {
        const Piece *piece = pieces->pdata[i];
        if (piece->kind == kind && answers_to(piece, name))
            return true;
        if (piece->kind == kind && count++ <= MAX_LISTED)
            g_string_append_printf(others, "%s%.80s", count > 1 ? ", " : "",
                                   count > MAX_LISTED ? "…" : piece->name);
    }
    return fail(error, ERROR_NOT_FOUND, "%s has no %s '%s'; it has %s", side, piece_kind_name(kind),
                name, others->len > 0 ? others->str : "none");
}

bool choice_check(const Subject *subject, const GPtrArray *pieces, const char *side, GError **error)
{
    for (PieceKind kind = PIECE_REGION; kind <= PIECE_FUNCTION; kind++) {
        const GPtrArray *names = names_for(subject, kind);
        for (guint i = 0; i < names->len; i++)
            if (!check_name(pieces, kind, names->pdata[i], side, error))
                return false;
    }
    return true;
}
