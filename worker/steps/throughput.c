#include "worker/steps/throughput.h"

#include "worker/explain/throughput/hot_loops.h"
#include "worker/explain/throughput/study.h"
#include "worker/steps/turns.h"

#include <math.h>

/* For each run of a tool. A batch takes about a second. */
#define TOOL_SECONDS 30
#define FILES_SECONDS 120

#define LUCK_FACTOR 4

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

static bool desk_open(Desk *desk, const Job *job, const Side *side)
{
    const Workshop *workshop = job->workshop;
    if (has_given_up(job))
        return false;

    desk->session = job_session(job, MIN(TOOL_SECONDS, workshop->sandbox.limits.run_time));
    desk->session.stack = side->stack;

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

/* The estimate is of one repeat, whose luck may lie in the costliest instructions. */
static double threshold_of(const Match *match)
{
    double spread = MAX(series_spread(&match->base_counts, match->name),
                        series_spread(&match->head_counts, match->name));
    return MAX(match_floor(match, METRIC_ESTIMATED_CYCLES), LUCK_FACTOR * spread);
}

void throughput_of_match(Match *match, const Execution *base, const Execution *head, bool has_moved)
{
    g_auto(Turn) turn = turn_take(match->job, NO_SEAT);
    g_auto(Desk) desk = { 0 };
    if (!desk_open(&desk, match->job, &match->job->head))
        return;

    Estimates estimates = hot_loops_report(match->job->report, desk.llvm,
                                           &(Runs){ match->name, { base, head }, has_moved });
    note_breakdown(&desk, match->job);

    /* A harness fills its time, so its total says nothing. */
    if (!match->whole || isnan(estimates.cycles[BASE]) || isnan(estimates.cycles[HEAD]))
        return;
    match->analysed = estimates.analysed;
    match->estimated_cycles = difference_of_values(
        round(estimates.cycles[BASE]), round(estimates.cycles[HEAD]), threshold_of(match));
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

/* Each has desks of its own, so that a file which hangs a tool costs no other its analysis. */
static void study_subject(const Job *job, const Subject *subject)
{
    g_auto(Turn) turn = turn_take(job, NO_SEAT);
    g_auto(Desk) before = { 0 }, after = { 0 };
    if (!desk_open(&before, job, &job->base) || !desk_open(&after, job, &job->head))
        return;

    g_autofree char *path = checkout_path_inside(subject->file);
    g_autofree char *old = g_strconcat("the base's ", subject->file, NULL);
    g_autofree char *new = g_strconcat("the head's ", subject->file, NULL);
    g_auto(Specimen) base = { before.llvm, path, subject->file, old, NULL };
    g_auto(Specimen) head = { after.llvm, path, subject->file, new, NULL };

    double floor = recipe_floor(job->rules, "", metric_find(METRIC_ESTIMATED_CYCLES));
    g_autoptr(GError) error = NULL;
    if (!study_report(job->report, &(Study){ subject, &base, &head, floor, false }, &error))
        report_add_note(job->report, "%s was not analysed: %s", subject->file, error->message);
}

void throughput_of_files(const Job *job)
{
    const GPtrArray *subjects = job->head.recipe->subjects;
    gint64 start = g_get_monotonic_time();

    for (guint i = 0; job->head.build && i < subjects->len; i++) {
        const Subject *subject = subjects->pdata[i];
        if (g_get_monotonic_time() - start > FILES_SECONDS * G_USEC_PER_SEC) {
            report_add_note(job->report, "%s was not analysed: the files before it took too long",
                            subject->file);
            continue;
        }

        job_progress(job, "analysing %s", subject->file);
        study_subject(job, subject);
    }
    job_add_time(job, "explain", start);
}
