/* throughput.c - LLVM's tools run in the worker's sandbox, at the reader's call. */
#include "core/verdict/verdict.h"
#include "worker/answers/answers.h"
#include "worker/explain/throughput/hot_loops.h"
#include "worker/explain/throughput/study.h"
#include "worker/sandbox/sandbox.h"

static Llvm *open_llvm(const json_t *facts, SideName side)
{
    return llvm_open_inside(json_object_get(facts, "llvm"), inside_launcher(side));
}

json_t *answer_loops(json_t *facts, GError **error)
{
    Runs runs = { .benchmark = json_get_text(facts, "benchmark"),
                  .has_moved = json_get_flag(facts, "has_moved") };
    if (!read_executions(facts, runs.executions, error))
        return NULL;

    g_autoptr(Llvm) llvm = open_llvm(facts, SIDE_HEAD);
    json_t *report = report_new();
    Estimates estimates = hot_loops_report(report, llvm, &runs);

    /* Jansson makes NULL of NaN, and leaves that out. */
    json_object_set_new(report, "base_cycles", json_real(estimates.cycles[SIDE_BASE]));
    json_object_set_new(report, "head_cycles", json_real(estimates.cycles[SIDE_HEAD]));
    json_object_set_new(report, "analysed", json_real(estimates.analysed));
    if (llvm->breakdown && error_kind(llvm->breakdown) == ERROR_UNAVAILABLE)
        json_object_set_new(report, "breakdown", json_text(llvm->breakdown->message));
    return report;
}

static void add_names(GPtrArray *list, const json_t *facts, const char *key)
{
    g_autofree GStrv names = wire_unpack_texts(json_object_get(facts, key));
    for (GStrv name = names; *name; name++)
        g_ptr_array_add(list, *name);
}

static Subject *read_subject(const json_t *facts)
{
    Subject *subject = subject_new();
    subject->file = wire_unpack_text(json_object_get(facts, "file"));
    subject->triple = g_strdup(json_get_text(facts, "triple"));
    subject->features = g_strdup(json_get_text(facts, "features"));
    add_names(subject->cpus, facts, "cpus");
    add_names(subject->functions, facts, "functions");
    add_names(subject->regions, facts, "regions");
    return subject;
}

json_t *answer_study(json_t *facts, GError **error G_GNUC_UNUSED)
{
    g_autoptr(Subject) subject = read_subject(facts);
    g_autoptr(Llvm) before = open_llvm(facts, SIDE_BASE), after = open_llvm(facts, SIDE_HEAD);

    g_autofree char *path = checkout_path_inside(subject->file);
    g_autofree char *old = g_strconcat("the base's ", subject->file, NULL);
    g_autofree char *new = g_strconcat("the head's ", subject->file, NULL);
    g_auto(Specimen) base = { before, path, subject->file, old, NULL };
    g_auto(Specimen) head = { after, path, subject->file, new, NULL };

    json_t *report = report_new();
    Study study = { subject, &base, &head, json_get_number(facts, "floor"), false };
    g_autoptr(GError) cause = NULL;
    if (!study_report(report, &study, &cause))
        report_add_note(report, "%s was not analysed: %s", subject->file, cause->message);
    return report;
}
