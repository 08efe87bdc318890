#include "worker/explain/throughput/bottleneck.h"

#include "worker/explain/throughput/analysis.h"
#include "worker/explain/throughput/recurrence.h"

#include <string.h>

/* A limit that alone accounts for this share of the cycles is the one that binds. */
#define BINDING_SHARE 0.85

/* A circle whose latencies come to less than this share is not what holds the loop back. */
#define CIRCLE_SHARE 0.45

#define MAX_LINKS 6

static char *section_of(const char *text, const char *region)
{
    g_autofree char *title = g_strdup_printf("] Code Region - %s\n", region);
    const char *start = strstr(text, title);
    if (!start)
        return g_strdup("");

    const char *end = strstr(start + strlen(title), "] Code Region - ");
    return end ? g_strndup(start, end - start) : g_strdup(start);
}

static const char *mnemonic_of(const json_t *instruction, int *length)
{
    const char *text = json_get_text(instruction, "text");
    size_t prefix = g_str_has_prefix(text, "lock ") ? strlen("lock ") : 0;
    *length = (int)(prefix + strcspn(text + prefix, " "));
    return text;
}

static void append_mnemonic(GString *sentence, const char *before, const json_t *instruction)
{
    int length;
    const char *text = mnemonic_of(instruction, &length);
    g_string_append_printf(sentence, "%s%.*s", before, length, text);
}

/* The first instruction with the largest such number, among all or among the critical ones. */
static json_t *find_largest(const json_t *analysis, const char *unit, bool only_critical)
{
    json_t *largest = NULL, *instruction;
    double most = 0;

    size_t index;
    json_array_foreach(json_object_get(analysis, "instructions"), index, instruction) {
        double amount = unit ? json_get_number(json_object_get(instruction, "pressure"), unit)
                             : json_get_number(instruction, "latency");
        if ((!largest || amount > most) &&
            (!only_critical || json_get_flag(instruction, "critical"))) {
            largest = instruction;
            most = amount;
        }
    }
    return largest;
}

static const char *find_busiest(const json_t *analysis, double *cycles)
{
    const char *unit, *busiest = NULL;
    json_t *usage;
    *cycles = 0;

    json_object_foreach(json_object_get(analysis, "pressure"), unit, usage) {
        if (json_number_value(usage) > *cycles) {
            busiest = unit;
            *cycles = json_number_value(usage);
        }
    }
    return busiest;
}

static bool blame_resource(GString *sentence, json_t *analysis, double share)
{
    double busy;
    const char *unit = find_busiest(analysis, &busy);
    if (!unit || busy < share * analysis_cycles(analysis))
        return false;

    json_t *user = find_largest(analysis, unit, false);
    json_object_set_new(user, "critical", json_true());
    g_string_printf(sentence, "%s is busy for %.1f of the %.1f cycles", unit, busy,
                    analysis_cycles(analysis));
    append_mnemonic(sentence, ", most of all with ", user);
    return true;
}

static bool blame_dispatch(GString *sentence, const json_t *analysis)
{
    double uops = json_get_number(analysis, "uops");
    double width = json_get_number(analysis, "dispatch_width");
    if (uops < BINDING_SHARE * analysis_cycles(analysis) * width)
        return false;

    g_string_printf(sentence, "dispatch is the limit: %.0f µops, at %.0f a cycle", uops, width);
    return true;
}

static json_t *read_arrow(const json_t *analysis, const char *line)
{
    if (!g_str_has_prefix(line, " +----< ") && !g_str_has_prefix(line, " +----> "))
        return NULL;
    return json_array_get(json_object_get(analysis, "instructions"),
                          g_ascii_strtoull(line + strlen(" +----> "), NULL, 10));
}

/* Each arrow of the critical sequence leads from the instruction that the last arrow marked:
 *
 *      +----< 1.    addsd  8(%rdi), %xmm0
 *      +----> 0.    addsd  (%rdi), %xmm0     ## REGISTER dependency:  %xmm0
 *
 * Returns the instructions that data joins, in that order. Once the sequence has come round, what
 * leads into the circle or hangs from it delays no later iteration. */
static GPtrArray *read_chain(const json_t *analysis, const char *section, bool *is_circle)
{
    GPtrArray *chain = g_ptr_array_new();
    g_auto(GStrv) lines = g_strsplit(section, "\n", -1);
    json_t *previous = NULL;

    for (GStrv line = lines; *line; line++) {
        json_t *current = read_arrow(analysis, *line);
        if (current && previous && (strstr(*line, "## REGISTER") || strstr(*line, "## MEMORY"))) {
            if (!g_ptr_array_find(chain, previous, NULL))
                g_ptr_array_add(chain, previous);

            guint start;
            *is_circle = g_ptr_array_find(chain, current, &start);
            if (*is_circle)
                return g_ptr_array_remove_range(chain, 0, start);
            g_ptr_array_add(chain, current);
        }
        previous = current ? current : previous;
    }
    return chain;
}

static double latency_of(const GPtrArray *chain)
{
    double sum = 0;
    for (guint i = 0; i < chain->len; i++)
        sum += json_get_number(chain->pdata[i], "latency");
    return sum;
}

static GPtrArray *find_chain(const json_t *analysis, const char *section, const Dialect *dialect)
{
    bool is_circle = false;
    g_autoptr(GPtrArray) traced = read_chain(analysis, section, &is_circle);
    double least = CIRCLE_SHARE * analysis_cycles(analysis);
    if (is_circle && latency_of(traced) >= least)
        return g_steal_pointer(&traced);

    g_autoptr(GPtrArray) circle = recurrence_of(dialect, analysis);
    return latency_of(circle) >= least ? g_steal_pointer(&circle) : g_steal_pointer(&traced);
}

static bool blame_chain(GString *sentence, json_t *analysis, const char *section,
                        const Dialect *dialect)
{
    g_autoptr(GPtrArray) chain = find_chain(analysis, section, dialect);
    if (chain->len == 0)
        return false;

    g_string_assign(sentence, "a dependency chain sets the pace: ");
    for (guint i = 0; i < chain->len; i++) {
        json_object_set_new(chain->pdata[i], "critical", json_true());
        if (i < MAX_LINKS)
            append_mnemonic(sentence, i > 0 ? " → " : "", chain->pdata[i]);
    }
    if (chain->len > MAX_LINKS)
        g_string_append_printf(sentence, " → %u more", chain->len - MAX_LINKS);

    const json_t *slowest = bottleneck_instruction(analysis);
    if (chain->len > 1)
        append_mnemonic(sentence, ", where ", slowest);
    else
        g_string_append(sentence, " waits for its own result, and");
    g_string_append_printf(sentence, " has a latency of %.0f", json_get_number(slowest, "latency"));
    return true;
}

static void blame_latency(GString *sentence, json_t *analysis)
{
    json_t *slowest = find_largest(analysis, NULL, false);
    json_object_set_new(slowest, "critical", json_true());

    append_mnemonic(sentence, "no resource is full, so latency sets the pace: ", slowest);
    g_string_append_printf(sentence, " has the longest, %.0f", json_get_number(slowest, "latency"));
}

const json_t *bottleneck_instruction(const json_t *analysis)
{
    return find_largest(analysis, NULL, true);
}

void bottleneck_describe(json_t *analysis, const Dialect *dialect, const char *text,
                         const char *region)
{
    if (json_array_size(json_object_get(analysis, "instructions")) == 0)
        return;

    g_autofree char *section = section_of(text, region);
    g_autoptr(GString) sentence = g_string_new(NULL);

    if (!blame_resource(sentence, analysis, BINDING_SHARE) && !blame_dispatch(sentence, analysis) &&
        !blame_chain(sentence, analysis, section, dialect) &&
        !blame_resource(sentence, analysis, 0.5))
        blame_latency(sentence, analysis);
    json_object_set_new(analysis, "bottleneck", json_text(sentence->str));
}
