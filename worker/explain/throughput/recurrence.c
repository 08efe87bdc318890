#include "worker/explain/throughput/recurrence.h"

#include "worker/explain/throughput/operands.h"

/* Enough for a circle to outgrow any chain that does not come round. */
#define ITERATIONS 24

/* One instruction in one iteration. They are numbered from 1, and 0 stands for none. */
typedef struct {
    guint64 end;
    guint awaited;
} Instance;

static guint find_awaited(const Instance *instances, GHashTable *writers, const GQuark *reads)
{
    guint awaited = 0;
    for (; *reads; reads++) {
        guint writer = GPOINTER_TO_UINT(g_hash_table_lookup(writers, GUINT_TO_POINTER(*reads)));
        awaited = instances[writer].end > instances[awaited].end ? writer : awaited;
    }
    return awaited;
}

/* Runs the loop as if only registers held it back. Returns the instance that ends last. */
static guint run(const Dialect *dialect, const json_t *instructions, Instance *instances)
{
    guint count = json_array_size(instructions), last = 0;
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    g_autofree Operands *operands = g_new(Operands, count);
    for (guint i = 0; i < count; i++)
        operands[i] = operands_of(dialect, json_get_text(json_array_get(instructions, i), "text"));

    for (guint number = 1; number <= count * ITERATIONS; number++) {
        guint i = (number - 1) % count,
              awaited = find_awaited(instances, writers, operands[i].reads);
        guint64 latency = json_get_integer(json_array_get(instructions, i), "latency");
        instances[number] = (Instance){ instances[awaited].end + latency, awaited };

        for (const GQuark *written = operands[i].writes; *written; written++)
            g_hash_table_insert(writers, GUINT_TO_POINTER(*written), GUINT_TO_POINTER(number));
        last = instances[number].end > instances[last].end ? number : last;
    }
    return last;
}

GPtrArray *recurrence_of(const Dialect *dialect, const json_t *analysis)
{
    const json_t *instructions = json_object_get(analysis, "instructions");
    guint count = json_array_size(instructions);
    GPtrArray *circle = g_ptr_array_new();
    if (!dialect || count == 0)
        return circle;

    g_autofree Instance *instances = g_new0(Instance, count * ITERATIONS + 1);
    g_autofree guint *seen = g_new0(guint, count);

    /* Back from the end, until an instruction comes up again: those since are the circle. */
    guint number = run(dialect, instructions, instances);
    for (; number > 0 && !seen[(number - 1) % count]; number = instances[number].awaited)
        seen[(number - 1) % count] = number;

    for (guint i = 0; number > 0 && i < count; i++)
        if (seen[i] > 0 && seen[i] <= seen[(number - 1) % count])
            g_ptr_array_add(circle, json_array_get(instructions, i));
    return circle;
}
