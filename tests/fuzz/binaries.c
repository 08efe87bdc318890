/* binaries.c - the target for all that a reader draws from a program and its profile. The input is
 * the profile, and then the ELF file that each of its paths leads to. */
#include "tests/fuzz/targets.h"

#include "core/verdict/verdict.h"
#include "worker/answers/answers.h"
#include "worker/engines/engine.h"
#include "worker/explain/blame/blame.h"
#include "worker/explain/call_tree.h"
#include "worker/explain/callgrind_file.h"
#include "worker/explain/focus.h"
#include "worker/explain/functions.h"
#include "worker/explain/likeness.h"
#include "worker/explain/sizes.h"
#include "worker/explain/stand_ins.h"
#include "worker/explain/steps.h"
#include "worker/explain/throughput/cpus.h"
#include "worker/explain/throughput/hot_loops.h"
#include "worker/explain/throughput/mca.h"
#include "worker/steps/findings.h"

#include <string.h>

#define STEADY_CPU "steady"

static Given program;

static int open_program(const Launcher *launcher G_GNUC_UNUSED, const char *path)
{
    return g_str_has_suffix(path, ".c") ? -1 : file_of(program.text, program.size);
}

static const Launcher files = { .open = open_program };

STAND_IN(inside_launcher);

const Launcher *stand_in_inside_launcher(guint side G_GNUC_UNUSED)
{
    return &files;
}

STAND_IN(cpus_resources);

/* Reading LLVM's tables would take most of each try. */
json_t *stand_in_cpus_resources(const Llvm *llvm G_GNUC_UNUSED, const Target *target G_GNUC_UNUSED)
{
    return NULL;
}

STAND_IN(mca_analyse);
ORIGINAL(mca_analyse);

/* On STEADY_CPU each instruction takes a cycle, so that there are loops to pair. */
json_t *stand_in_mca_analyse(Llvm *llvm, const Target *target, Depth depth, const GPtrArray *codes)
{
    if (!g_str_equal(target->cpu, STEADY_CPU))
        return original_mca_analyse(llvm, target, depth, codes);

    json_t *analyses = json_array();
    for (guint i = 0; i < codes->len; i++) {
        json_t *rows = json_array();
        for (const char *at = codes->pdata[i]; (at = strchr(at, '\n')); at++)
            json_array_append_new(rows, json_pack("{ss}", "text", "call 0"));

        double cycles = (double)json_array_size(rows);
        json_array_append_new(analyses,
                              json_pack("{sf sf so}", "block_throughput", cycles,
                                        "cycles_per_iteration", cycles, "instructions", rows));
    }
    return analyses;
}

/* The body of the seed's inlined function. Nothing frees changes, so all tries share them. */
static Changes *the_changes(void)
{
    static Changes *changes;
    if (changes)
        return changes;

    Diff *diff = diff_new();
    GArray *lines = diff_add_hunk(diff_add_file(diff, "program.c", "program.c"), 9, 1, 9, 1)->lines;
    g_array_append_val(lines, ((DiffLine){ '-', 9, 0, g_strdup("return value;") }));
    g_array_append_val(lines, ((DiffLine){ '+', 0, 9, g_strdup("return value % 3;") }));
    return changes = changes_new(diff);
}

static void try_routine(const Routine *routine)
{
    g_autoptr(GArray) steps = routine_steps(routine);
    guint64 executions = 0;
    for (guint i = 0; i < steps->len; i++)
        executions += g_array_index(steps, Step, i).executions;
    expect(executions == routine->instructions);
}

static void try_alone(const Execution *execution)
{
    for (guint i = 0; i < execution->routines->len; i++)
        try_routine(execution->routines->pdata[i]);

    for (guint i = 0; i < execution->images->len; i++) {
        const Binary *binary = ((Image *)execution->images->pdata[i])->binary;
        if (binary) {
            binary_sizes(binary);
            kept(binary_digest(binary));
        }
    }

    /* No name may start a line of its own. */
    const char *text = kept(g_string_free(callgrind_file_new(execution, "program"), FALSE));
    expect_of(text, !has_match("^(?!$|#|0x|(ob|fl|fn|fi)=|[a-z]+:)", text));

    find_stand_in(execution, (const char *[]){ "libc.so.6", NULL });
    execution_tally(execution, &(Tally){ 0 });

    g_autoptr(Execution) focused = execution_focus(execution, "/parse", 1);
    for (guint i = 0; focused && i < focused->routines->len; i++)
        try_routine(focused->routines->pdata[i]);
}

/* The worker takes all that an honest reader finds. */
static void try_together(const Execution *base, const Execution *head)
{
    g_autoptr(GHashTable) opened = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(opened, "/tare/src/program");
    executions_are_alike(base, head, opened);

    g_autoptr(json_t) answer = report_new(), report = report_new();
    Move move = { (double)head->instructions - (double)base->instructions, .opened = opened };
    Accused row = { "words", { base, head }, { 1, 1 }, move };
    blame_row(answer, the_changes(), &row);
    functions_report(answer, row.benchmark, row.executions, row.scales);
    call_tree_report(answer, row.benchmark, row.executions, row.scales);

    Llvm llvm = { .version = "19", .host_triple = "x86_64-linux", .host_cpu = STEADY_CPU };
    hot_loops_report(answer, &llvm, &(Runs){ row.benchmark, { base, head }, true });
    expect_of(kept(json_print(answer)), findings_take(report, answer, NULL));
}

/* The base is the head with less work in every other block. */
static void lighten(const Profile *profile)
{
    for (guint i = 0; i < profile->files->len; i++) {
        GArray *blocks = ((CodeFile *)profile->files->pdata[i])->blocks;
        for (guint j = 0; j < blocks->len; j += 2)
            g_array_index(blocks, Block, j).executions /= 2;
    }
}

void try_binary(Given given)
{
    const Engine *engine = engine_find("translator", NULL);
    program = elf_file_in(given);
    g_autoptr(GBytes) bytes = g_bytes_new(given.text, given.size - program.size);
    g_autoptr(Profile) profile = engine ? engine->read_profile(bytes) : NULL;
    if (!profile)
        return;

    g_autoptr(Execution) head = execution_new(profile, &files);
    lighten(profile);
    g_autoptr(Execution) base = execution_new(profile, &files);

    try_alone(head);
    try_together(base, head);
}
