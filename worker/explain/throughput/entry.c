#include "worker/explain/throughput/entry.h"

#include "core/verdict/verdict.h"
#include "worker/explain/throughput/analysis.h"
#include "worker/explain/throughput/cpus.h"

#include <math.h>

#define MAX_ENTRIES 500
#define MAX_SIDE_ROWS 400
#define MAX_REPORT_ROWS 6000

static size_t count_rows(const json_t *side)
{
    return json_array_size(json_object_get(side, "instructions"));
}

static size_t count_report_rows(const json_t *loops)
{
    size_t index, rows = 0;
    json_t *loop;
    json_array_foreach(loops, index, loop)
        rows +=
            count_rows(json_object_get(loop, "base")) + count_rows(json_object_get(loop, "head"));
    return rows;
}

static void cut_table(json_t *side, size_t limit)
{
    size_t count = count_rows(side);
    if (count > 0 && !json_object_get(side, "length"))
        json_object_set_new(side, "length", json_integer((json_int_t)count));
    while (count > limit)
        json_array_remove(json_object_get(side, "instructions"), --count);
}

static json_t *percent_between(const json_t *base, const json_t *head)
{
    if (analysis_cycles(base) == 0 || analysis_cycles(head) == 0)
        return json_null();
    return json_real(round((analysis_cycles(head) / analysis_cycles(base) - 1) * 1e4) / 1e2);
}

void entry_take_loop(json_t *report, json_t *loop)
{
    const json_t *loops = json_object_get(report, "loops");
    if (json_array_size(loops) == MAX_ENTRIES) {
        report_add_note(report, "only the first %d loops are listed", MAX_ENTRIES);
        json_decref(loop);
        return;
    }

    size_t limit = count_report_rows(loops) < MAX_REPORT_ROWS ? MAX_SIDE_ROWS : 0;
    cut_table(json_object_get(loop, "base"), limit);
    cut_table(json_object_get(loop, "head"), limit);
    report_add(report, "loops", loop);
}

void entry_add(json_t *report, const Entry *entry)
{
    const json_t *newest = entry->head ? entry->head : entry->base;
    entry_take_loop(
        report,
        json_pack("{so sO? sO? sO? ss ss ss ss so sO? sO?}", "benchmark",
                  json_text(entry->benchmark), "function", json_object_get(newest, "function"),
                  "file", json_object_get(newest, "file"), "line", json_object_get(newest, "line"),
                  "kind", entry->kind, "status", entry->status, "triple", entry->target->triple,
                  "cpu", entry->target->cpu, "percent", percent_between(entry->base, entry->head),
                  "base", entry->base, "head", entry->head));
}

void entry_take_cpu(json_t *report, json_t *cpu)
{
    g_autoptr(json_t) taken = cpu;
    size_t index;
    json_t *known;
    json_array_foreach(json_object_get(report, "cpus"), index, known)
        if (json_equal(known, cpu))
            return;
    report_add(report, "cpus", g_steal_pointer(&taken));
}

void entry_add_cpu(json_t *report, const Llvm *llvm, const Target *target)
{
    entry_take_cpu(report, json_pack("{ss ss ss so?}", "name", target->cpu, "triple",
                                     target->triple, "llvm_version", llvm->version, "resources",
                                     cpus_resources(llvm, target)));
}
