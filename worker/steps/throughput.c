#include "worker/steps/throughput.h"

#include "core/recipe/subject.h"
#include "worker/explain/throughput/llvm.h"
#include "worker/steps/findings.h"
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

static bool desk_start(Desk *desk, const Job *job, Stack stack, GError **error)
{
    desk->session = job_session(job, MIN(TOOL_SECONDS, job->workshop->sandbox.limits.run_time));
    desk->session.stack = stack;
    return session_start(&desk->session, job->scratch->folder, error);
}

/* Starts it and finds LLVM, for a question that is asked at this desk. */
static bool desk_open(Desk *desk, const Job *job, Stack stack, Question *question, GError **error)
{
    const Workshop *workshop = job->workshop;
    if (desk_start(desk, job, stack, error))
        desk->llvm =
            llvm_open(&desk->session.launcher, shelf_open(workshop->cache, job->weighing->project),
                      workshop->sandbox.mounts, error);
    if (!desk->llvm)
        return false;

    question->facts = json_pack("{so}", "llvm", llvm_describe(desk->llvm));
    question->sides[1] = &desk->session;
    question->serve = shelf_serve;
    question->data = desk->llvm->shelf;
    return true;
}

/* A tool that hangs is waited for once in a job, and not once for each benchmark. */
static void give_up(const Job *job)
{
    ((Job *)job)->has_given_up_on_llvm = true;
}

void throughput_of_match(Match *match, Exhibit base, Exhibit head, bool has_moved)
{
    const Job *job = match->job;
    Finding *finding = &match->findings[FINDING_LOOPS];
    g_auto(Turn) turn = turn_take(job, 1);
    if (job->has_given_up_on_llvm)
        return;

    /* Not before, since an earlier finding may be the one that says why it was given up. */
    finding_clear(finding);
    g_auto(Desk) desk = { 0 };
    g_autoptr(GError) cause = NULL;
    Question question = { .name = "loops" };
    if (desk_open(&desk, job, trial_session(head.trial).stack, &question, &cause)) {
        json_object_update_new(
            question.facts, json_pack("{ss sb}", "benchmark", match->name, "has_moved", has_moved));
        finding->answer = ask_about_both(question, base, head, &finding->problem);
    } else {
        finding->answer = json_pack("{so}", "breakdown", json_text(cause->message));
    }

    if (json_get_text(finding->answer, "breakdown"))
        give_up(job);
}

/* The estimate is of one repeat, whose luck may lie in the costliest instructions. */
static double threshold_of(const Match *match)
{
    double spread = MAX(series_spread(&match->base_counts, match->name),
                        series_spread(&match->head_counts, match->name));
    return MAX(match_floor(match, METRIC_ESTIMATED_CYCLES), LUCK_FACTOR * spread);
}

void throughput_report(Match *match)
{
    Finding *finding = &match->findings[FINDING_LOOPS];
    if (!findings_take(match->job->report, finding->answer, &finding->problem))
        return;

    const char *breakdown = json_get_text(finding->answer, "breakdown");
    if (breakdown)
        report_add_note(match->job->report, GIVEN_UP "%s", breakdown);

    /* A harness fills its time, so its total says nothing. */
    double base, head, analysed;
    if (!match->whole || !reader_unpack(finding->answer, NULL, "{sF sF sF}", "base_cycles", &base,
                                        "head_cycles", &head, "analysed", &analysed))
        return;
    match->analysed = CLAMP(analysed, 0, 1);
    match->estimated_cycles = difference_of_values(round(base), round(head), threshold_of(match));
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

static json_t *pack_names(const GPtrArray *names)
{
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(list, wire_pack_text(names->pdata[i]));
    return list;
}

static json_t *describe_subject(const Job *job, const Subject *subject)
{
    return json_pack("{so ss? ss? so so so sf}", "file", wire_pack_text(subject->file), "triple",
                     subject->triple, "features", subject->features, "cpus",
                     pack_names(subject->cpus), "functions", pack_names(subject->functions),
                     "regions", pack_names(subject->regions), "floor",
                     recipe_floor(job->rules, "", metric_find(METRIC_ESTIMATED_CYCLES)));
}

/* Each has a reader of its own, so that a file which hangs a tool costs no other its analysis. */
static void study_subject(const Job *job, const Subject *subject)
{
    g_auto(Turn) turn = turn_take(job, NO_SEAT);
    g_auto(Desk) before = { 0 }, after = { 0 };
    g_autoptr(GError) error = NULL;
    Question question = { .name = "study", .sides = { &before.session } };

    if (!desk_start(&before, job, job->base.stack, &error) ||
        !desk_open(&after, job, job->head.stack, &question, &error)) {
        report_add_note(job->report, GIVEN_UP "%s", error->message);
        give_up(job);
        return;
    }

    json_object_update_new(question.facts, describe_subject(job, subject));
    g_autoptr(json_t) answer = job_ask(job, question, &error);
    if (!findings_take(job->report, answer, &error))
        report_add_note(job->report, "%s was not analysed: %s", subject->file, error->message);
}

void throughput_of_files(const Job *job)
{
    const GPtrArray *subjects = job->head.recipe->subjects;
    gint64 start = g_get_monotonic_time();

    for (guint i = 0; job->head.build && !job->has_given_up_on_llvm && i < subjects->len; i++) {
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
