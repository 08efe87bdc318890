#include "worker/explain/throughput/instruments.h"

#include <string.h>

static const char *const lmuls[] = { "M1", "M2", "M4", "M8", "MF2", "MF4", "MF8", NULL };
static const char *const sews[] = { "E8", "E16", "E32", "E64", NULL };

typedef struct {
    Instruments current, outside; /* The second is what comments outside any region say. */
    guint depth;
    bool is_set_within;
} State;

static const char *find_value(const char *const *values, const char *word)
{
    while (*values && g_ascii_strcasecmp(*values, word) != 0)
        values++;
    return *values;
}

static bool read_comment(State *state, const Statement *comment, GError **error)
{
    bool is_lmul = comment->kind == STATEMENT_LMUL;
    const char *value = find_value(is_lmul ? lmuls : sews, comment->text);
    if (!value) {
        g_autofree char *values = g_strjoinv(", ", (char **)(is_lmul ? lmuls : sews));
        return fail(error, ERROR_INVALID, "unknown %s '%.40s'; choose one of %s",
                    is_lmul ? "LMUL" : "SEW", comment->text, values);
    }

    *(is_lmul ? &state->current.lmul : &state->current.sew) = value;
    if (state->depth == 0)
        *(is_lmul ? &state->outside.lmul : &state->outside.sew) = value;
    state->is_set_within |= state->depth > 0;
    return true;
}

static void read_vsetvli(Instruments *current, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, ", ", -1);
    for (GStrv word = words; *word; word++) {
        current->lmul = find_value(lmuls, *word) ? find_value(lmuls, *word) : current->lmul;
        current->sew = find_value(sews, *word) ? find_value(sews, *word) : current->sew;
    }
}

/* llvm-mca crashes on a load or store with an LMUL and no SEW. Its own width is the likeliest. */
static const char *width_of_access(const char *text)
{
    if (g_str_has_prefix(text, "vlm.v") || g_str_has_prefix(text, "vsm.v"))
        return sews[0];
    if (!g_str_has_prefix(text, "vle") && !g_str_has_prefix(text, "vse"))
        return NULL;

    g_autofree char *width = g_strndup(text + 2, strcspn(text + 2, "."));
    return find_value(sews, width);
}

static bool follow(State *state, const Statement *statement, GError **error)
{
    switch (statement->kind) {
    case STATEMENT_LMUL:
    case STATEMENT_SEW:
        return read_comment(state, statement, error);
    case STATEMENT_BEGIN:
        state->depth++;
        return true;
    case STATEMENT_END:
        state->depth -= state->depth > 0;
        if (state->depth == 0 && state->is_set_within)
            *state = (State){ state->outside, state->outside, 0, false };
        return true;
    case STATEMENT_INSTRUCTION:
        if (g_str_has_prefix(statement->text, "vsetvli ") ||
            g_str_has_prefix(statement->text, "vsetivli "))
            read_vsetvli(&state->current, statement->text);
        if (state->current.lmul && !state->current.sew)
            state->current.sew = width_of_access(statement->text);
        return true;
    default:
        return true;
    }
}

Instruments *instruments_of(const Script *script, const bool *starts_function, GError **error)
{
    g_autofree Instruments *all = g_new0(Instruments, script->statements->len + 1);
    State state = { 0 };

    for (guint i = 0;
         g_str_has_prefix(script->dialect->name, "riscv") && i < script->statements->len; i++) {
        if (starts_function[i] && state.depth == 0)
            state.current = state.outside;
        if (!follow(&state, script_at(script, i), error))
            return NULL;
        all[i] = state.current;
    }
    return g_steal_pointer(&all);
}

void instruments_append(GString *assembly, Instruments *current, Instruments wanted)
{
    if (wanted.lmul && wanted.lmul != current->lmul)
        g_string_append_printf(assembly, "# LLVM-MCA-RISCV-LMUL %s\n", wanted.lmul);
    if (wanted.sew && wanted.sew != current->sew)
        g_string_append_printf(assembly, "# LLVM-MCA-RISCV-SEW %s\n", wanted.sew);
    *current = wanted;
}
