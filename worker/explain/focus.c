#include "worker/explain/focus.h"

#include "worker/explain/source_text.h"

#include <math.h>

/* A case that has less than this part of an even share is not what ran under that name. */
#define LEAST_SHARE 0.1

/* A damaged profile may give a context any cost, whatever its blocks have. */
#define MAX_EXECUTIONS 0x1p63

static bool is_named(const Routine *routine, const char *word)
{
    if (!routine || !routine->symbol || !image_is_built(routine->image) ||
        !strstr(routine->symbol->name, word))
        return false;

    g_autofree char *name = routine_name(routine);
    return text_has_name(name, word);
}

/* Marks the contexts at and under a routine with the word in its name, and returns their cost. */
static guint64 mark(const Execution *execution, const char *word, bool *is_within)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < execution->routines->len; i++)
        if (is_named(execution->routines->pdata[i], word))
            g_hash_table_add(named, execution->routines->pdata[i]);

    guint64 total = 0;
    for (guint i = 0; i < execution->contexts->len; i++) {
        const Context *context = &g_array_index(execution->contexts, Context, i);
        is_within[i] = g_hash_table_contains(named, context->routine) ||
                       (context->parent != i && is_within[context->parent]);
        total += is_within[i] ? context->instructions : 0;
    }
    return total;
}

/* A profile does not say which blocks ran under whom, so each gets the routine's own share. */
static void scale_blocks(Routine *part, const Routine *whole)
{
    double share = (double)part->instructions / (double)whole->instructions;
    part->instructions = 0;

    for (guint i = 0; i < whole->blocks->len; i++) {
        Block block = g_array_index(whole->blocks, Block, i);
        block.executions = (guint64)MIN(ceil(share * (double)block.executions), MAX_EXECUTIONS);
        part->instructions += block.executions * block.instructions;
        g_array_append_val(part->blocks, block);
    }
}

static Execution *extract(const Execution *execution, const bool *is_within)
{
    Execution *focused = execution_new_view(execution);
    g_autoptr(GHashTable) parts = g_hash_table_new(NULL, NULL);
    g_autofree guint *places = g_new(guint, execution->contexts->len);

    for (guint i = 0; i < execution->contexts->len; i++) {
        Context context = g_array_index(execution->contexts, Context, i);
        if (!is_within[i])
            continue;

        Routine *part = g_hash_table_lookup(parts, context.routine);
        if (!part && context.routine && context.instructions > 0) {
            part = execution_add_routine(focused, context.routine->image, context.routine->symbol);
            g_hash_table_insert(parts, (void *)context.routine, part);
        }
        if (part)
            part->instructions += context.instructions;

        places[i] = focused->contexts->len;
        context.caller =
            is_within[context.parent] ? g_hash_table_lookup(parts, context.caller) : NULL;
        context.parent = is_within[context.parent] ? places[context.parent] : places[i];
        context.routine = part;
        g_array_append_val(focused->contexts, context);
    }

    GHashTableIter each;
    void *whole, *part;
    for (g_hash_table_iter_init(&each, parts); g_hash_table_iter_next(&each, &whole, &part);) {
        scale_blocks(part, whole);
        focused->instructions += ((Routine *)part)->instructions;
    }
    return focused;
}

Execution *execution_focus(const Execution *execution, const char *case_name, guint case_count)
{
    g_autofree bool *is_within = g_new0(bool, execution->contexts->len);
    g_autoptr(GString) word = g_string_new(NULL);
    g_autofree char *best = NULL;
    guint64 least = G_MAXUINT64;

    /* Of a name such as example.org/parser.BenchmarkLex, the word that picks out the least. */
    for (const char *at = case_name; execution->contexts->len > 0 && text_next_name(&at, word);) {
        guint64 cost = g_ascii_isdigit(*word->str) ? 0 : mark(execution, word->str, is_within);
        if (cost < least &&
            (double)cost > LEAST_SHARE * (double)execution->instructions / case_count) {
            least = cost;
            g_free(best);
            best = g_strdup(word->str);
        }
    }
    if (!best)
        return NULL;

    mark(execution, best, is_within);
    return extract(execution, is_within);
}
