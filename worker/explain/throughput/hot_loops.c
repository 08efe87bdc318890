#include "worker/explain/throughput/hot_loops.h"

#include "core/verdict/verdict.h"
#include "worker/explain/throughput/bottleneck.h"
#include "worker/explain/throughput/cpus.h"
#include "worker/explain/throughput/entry.h"
#include "worker/explain/throughput/estimate.h"
#include "worker/explain/throughput/mca.h"
#include "worker/explain/throughput/selection.h"
#include "worker/sandbox/sandbox.h"

#include <math.h>
#include <string.h>

/* An estimate that rests on less than this share of the instructions gets a note. */
#define WELL_COVERED 0.9

static json_t *file_of(Place place)
{
    return json_text(place.file ? checkout_name_of(place.file) : NULL);
}

static json_t *line_of(Place place)
{
    return place.line > 0 ? json_integer(place.line) : json_null();
}

/* The code was analysed with every target zero, which would only mislead a reader. */
static void name_target(json_t *instruction, const Step *step, const Binary *binary)
{
    const char *text = json_get_text(instruction, "text"), *operand = strrchr(text, ' ');
    if (!step->target || !operand)
        return;

    const Symbol *callee = step->flow == FLOW_CALL ? binary_symbol_at(binary, step->target) : NULL;
    g_autofree char *name = callee ? symbol_source_name(callee->name) : NULL;
    g_autofree char *named = g_strdup_printf("%.*s%s%.200s", (int)(operand - text), text,
                                             name ? " " : "", name ? name : "");
    json_object_set_new(instruction, "text", json_text(named));
}

/* Of a loop's lines, the one that sets the pace is the one to read. */
static void point_at_bottleneck(json_t *side)
{
    const json_t *slowest = bottleneck_instruction(side);
    if (json_get_integer(slowest, "line") > 0 &&
        json_equal(json_object_get(slowest, "file"), json_object_get(side, "file")))
        json_object_set(side, "line", json_object_get(slowest, "line"));
}

static json_t *describe_loop(const Pairing *pairing, const Loop *loop, const json_t *analysis)
{
    const Path *path = loop->path;
    Place place = pairing_place_of_loop(pairing, loop);
    json_t *side =
        json_pack("{so so so sI}", "function", json_text(loop->function), "file", file_of(place),
                  "line", line_of(place), "iterations", (json_int_t)path->iterations);
    json_object_update_new(side, json_deep_copy(analysis));

    int calls = 0;
    size_t index;
    json_t *instruction;
    json_array_foreach(json_object_get(side, "instructions"), index, instruction) {
        const Step *step = &g_array_index(path->steps, Step, MIN(index, path->steps->len - 1));
        Place own = pairing_place(pairing, loop, step->address);

        json_object_update_new(instruction,
                               json_pack("{so so}", "file", file_of(own), "line", line_of(own)));
        name_target(instruction, step, path->routine->image->binary);
        calls += step->flow == FLOW_CALL;
    }

    json_object_update_new(
        side, json_pack("{si si}", "calls", calls, "string_instructions", path->repeated));
    point_at_bottleneck(side);
    return side;
}

static void add_entries(json_t *report, Llvm *llvm, const Target *target, const Runs *runs,
                        const Pairing *pairing)
{
    g_autoptr(GArray) selected = selection_of(pairing, runs->executions, runs->has_moved);
    const Twins *all = (Twins *)selected->data;

    g_autoptr(GPtrArray) codes = g_ptr_array_new();
    for (guint i = 0; i < selected->len; i++)
        for (int side = SIDE_BASE; side < SIDES; side++)
            if (all[i].loops[side])
                g_ptr_array_add(codes, (char *)path_code(all[i].loops[side]->path));
    g_autoptr(json_t) analyses = mca_analyse(llvm, target, DEPTH_FULL, codes);

    for (guint i = 0, next = 0; i < selected->len; i++) {
        const Loop *base = all[i].loops[SIDE_BASE], *head = all[i].loops[SIDE_HEAD];
        g_autoptr(json_t) before =
            base ? describe_loop(pairing, base, json_array_get(analyses, next++)) : NULL;
        g_autoptr(json_t) after =
            head ? describe_loop(pairing, head, json_array_get(analyses, next++)) : NULL;

        const char *kind = twins_newest(all[i])->path->kind == PATH_DISPATCH ? "dispatch" : "loop";
        entry_add(report,
                  &(Entry){ runs->benchmark, kind, twins_status(all[i]), target, before, after });
    }
}

G_GNUC_PRINTF(3, 4)
static void add_gap(GString *gaps, double share, const char *format, ...)
{
    if (share < 0.005)
        return;

    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(gaps, "%s%.0f%% ", gaps->len ? ", " : "", share * 100);
    g_string_append_vprintf(gaps, format, arguments);
    va_end(arguments);
}

static void note_gaps(json_t *report, const char *benchmark, const Paths *paths,
                      const Estimate *estimate)
{
    if (estimate->analysed >= WELL_COVERED && estimate->refused < 0.005)
        return;

    double all = (double)MAX(paths->instructions - paths->padding, 1);
    double unknown = (double)paths->unknown / all, repeated = (double)paths->repeated / all;
    g_autofree char *function =
        estimate->heaviest ? routine_name(estimate->heaviest->routine) : NULL;

    g_autoptr(GString) gaps = g_string_new(NULL);
    if (function)
        add_gap(gaps, estimate->refused, "not analysed, most of all in %.100s (%s)", function,
                estimate->problem);
    add_gap(gaps, unknown, "generated code or code that cannot be read");
    add_gap(gaps, repeated, "repeated string instructions");
    add_gap(gaps, 1 - estimate->analysed - estimate->refused - unknown - repeated, "cold code");

    if (isnan(estimate->cycles))
        report_add_note(report, "'%s' has no estimate of its cycles: its instructions are %s",
                        benchmark, gaps->str);
    else
        report_add_note(report,
                        "the estimated cycles of '%s' are scaled up from %.0f%% of its "
                        "instructions; the rest is %s",
                        benchmark, estimate->analysed * 100, gaps->str);
}

Estimates hot_loops_report(json_t *report, Llvm *llvm, const Runs *runs)
{
    Target target = { llvm->host_triple, cpus_host(llvm), NULL };
    entry_add_cpu(report, llvm, &target);

    g_auto(Paths) base = paths_of(runs->executions[SIDE_BASE]),
                  head = paths_of(runs->executions[SIDE_HEAD]);
    g_auto(Estimate) before = estimate_of(llvm, &target, &base),
                     after = estimate_of(llvm, &target, &head);
    Estimates estimates = { { before.cycles, after.cycles }, MIN(before.analysed, after.analysed) };

    if (before.analysed < after.analysed)
        note_gaps(report, runs->benchmark, &base, &before);
    else
        note_gaps(report, runs->benchmark, &head, &after);
    if (isnan(before.cycles) && isnan(after.cycles))
        return estimates;

    g_auto(Pairing) pairing = pairing_of((Paths[]){ base, head }, estimates.cycles);
    add_entries(report, llvm, &target, runs, &pairing);
    return estimates;
}
