#include "worker/steps/throughput.h"

#include "worker/explain/throughput/hot_loops.h"

#include <math.h>

/* For each run of a tool. A batch takes about a second. */
#define TOOL_SECONDS 30

#define GIVEN_UP "throughput analysis was given up: "

/* LLVM's tools read what a stranger's build made, so they run in the sandbox too. */
typedef struct {
    Session session;
    Llvm *llvm;
} Desk;

static void desk_clear(Desk *desk)
{
    g_clear_pointer(&desk->llvm, llvm_free);
    session_clear(&desk->session);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Desk, desk_clear)

/* A tool that hangs is waited for once in a job, and not once for each benchmark. */
static bool has_given_up(const Job *job)
{
    size_t index;
    json_t *note;
    json_array_foreach(json_object_get(job->report, "notes"), index, note)
        if (g_str_has_prefix(json_string_value(note), GIVEN_UP))
            return true;
    return false;
}

static bool desk_open(Desk *desk, const Job *job)
{
    const Workshop *workshop = job->workshop;
    if (has_given_up(job))
        return false;

    desk->session = job_session(job, MIN(TOOL_SECONDS, workshop->sandbox.limits.run_time));
    desk->session.layers[0] = job->head.build->content;

    g_autoptr(GError) error = NULL;
    if (session_start(&desk->session, job->scratch->folder, &error))
        desk->llvm =
            llvm_open(&desk->session.launcher, shelf_open(workshop->cache, job->weighing->project),
                      workshop->sandbox.mounts, &error);
    if (error)
        report_add_note(job->report, GIVEN_UP "%s", error->message);
    return desk->llvm != NULL;
}

static void note_breakdown(const Desk *desk, const Job *job)
{
    if (desk->llvm->breakdown && error_kind(desk->llvm->breakdown) == ERROR_UNAVAILABLE)
        report_add_note(job->report, GIVEN_UP "%s", desk->llvm->breakdown->message);
}

void throughput_of_match(Match *match, const Execution *base, const Execution *head, bool has_moved)
{
    g_auto(Desk) desk = { 0 };
    if (!desk_open(&desk, match->job))
        return;

    Estimates estimates = hot_loops_report(match->job->report, desk.llvm,
                                           &(Runs){ match->name, { base, head }, has_moved });
    note_breakdown(&desk, match->job);

    /* A harness fills its time, so its total says nothing. */
    if (!match->whole || isnan(estimates.cycles[BASE]) || isnan(estimates.cycles[HEAD]))
        return;
    match->analysed = estimates.analysed;
    match->estimated_cycles =
        difference_of_values(round(estimates.cycles[BASE]), round(estimates.cycles[HEAD]),
                             match_floor(match, METRIC_ESTIMATED_CYCLES));
}

void throughput_add_row(const Match *match)
{
    if (match->analysed == 0)
        return;

    Row row = { match->name, metric_find(METRIC_ESTIMATED_CYCLES), false, match->estimated_cycles,
                NULL };
    json_object_set_new(report_add_row(match->job->report, &row), "analysed_percent",
                        json_real(floor(match->analysed * 1000) / 10));
}
