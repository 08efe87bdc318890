#include "worker/explain/throughput/analysis.h"

#include "worker/explain/throughput/assembly.h"

#include <math.h>
#include <string.h>

static json_t *hundredths(double value)
{
    return json_real(round(value * 100) / 100);
}

static json_t *read_summary(const json_t *summary)
{
    double iterations = MAX(json_get_number(summary, "Iterations"), 1);

    json_t *analysis = json_pack("{so}", "block_throughput",
                                 hundredths(json_get_number(summary, "BlockRThroughput")));
    if (iterations > 1)
        json_object_update_new(
            analysis,
            json_pack("{so so so sI}", "cycles_per_iteration",
                      hundredths(json_get_number(summary, "TotalCycles") / iterations), "ipc",
                      hundredths(json_get_number(summary, "IPC")), "uops",
                      json_integer(llround(json_get_number(summary, "TotaluOps") / iterations)),
                      "dispatch_width", json_get_integer(summary, "DispatchWidth")));
    return analysis;
}

static json_t *read_instruction(const json_t *info, const char *text)
{
    return json_pack("{so sI sI so sb sb sb sb s{}}", "text", json_text(text), "uops",
                     json_get_integer(info, "NumMicroOpcodes"), "latency",
                     json_get_integer(info, "Latency"), "reciprocal_throughput",
                     hundredths(json_get_number(info, "RThroughput")), "may_load",
                     json_get_flag(info, "mayLoad"), "may_store", json_get_flag(info, "mayStore"),
                     "side_effects", json_get_flag(info, "hasUnmodeledSideEffects"), "critical",
                     false, "pressure");
}

/* A resource with several units has the unit's number after a dot, as a raw byte. */
static char *name_unit(const json_t *resource)
{
    const char *name = json_string_value(resource);
    size_t length = json_string_length(resource);

    if (length >= 2 && name[length - 2] == '.' && (guchar)name[length - 1] < ' ')
        return g_strdup_printf("%.*s%d", (int)length - 1, name, name[length - 1]);
    return g_strdup(name ? name : "");
}

/* The entries for the instruction after the last are the sums. */
static void read_pressure(json_t *analysis, const json_t *resources, const json_t *view)
{
    const json_t *instructions = json_object_get(analysis, "instructions");

    size_t index;
    json_t *entry;
    json_array_foreach(json_object_get(view, "ResourcePressureInfo"), index, entry) {
        json_t *user = json_array_get(instructions, json_get_integer(entry, "InstructionIndex"));
        g_autofree char *unit =
            name_unit(json_array_get(resources, json_get_integer(entry, "ResourceIndex")));

        json_object_set_new(json_object_get(user ? user : analysis, "pressure"), unit,
                            hundredths(json_get_number(entry, "ResourceUsage")));
    }
}

json_t *analysis_read(const json_t *output, const json_t *region, const char *assembly)
{
    g_auto(GStrv) texts = assembly_instructions(assembly);
    if (json_array_size(json_object_get(region, "Instructions")) != g_strv_length(texts))
        return NULL;

    json_t *analysis = read_summary(json_object_get(region, "SummaryView"));
    const json_t *list =
        json_object_get(json_object_get(region, "InstructionInfoView"), "InstructionList");
    if (!list)
        return analysis;

    json_t *instructions = json_array();
    for (guint i = 0; texts[i]; i++)
        json_array_append_new(instructions, read_instruction(json_array_get(list, i), texts[i]));

    json_object_update_new(analysis,
                           json_pack("{so s{}}", "instructions", instructions, "pressure"));
    read_pressure(analysis, json_object_get(json_object_get(output, "TargetInfo"), "Resources"),
                  json_object_get(region, "ResourcePressureView"));
    return analysis;
}

double analysis_cycles(const json_t *analysis)
{
    return json_get_number(analysis, "cycles_per_iteration");
}
