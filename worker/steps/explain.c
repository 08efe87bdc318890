/* explain.c - all that a report draws from profiles: ask readers, and then take what they found. */
#include "core/hash.h"
#include "core/render/report.h"
#include "worker/disk/files.h"
#include "worker/steps/ask.h"
#include "worker/steps/errands.h"
#include "worker/steps/findings.h"
#include "worker/steps/throughput.h"
#include "worker/steps/turns.h"

#include <string.h>

#define MAX_SIZED_FILES 10000

static json_t *add_size_row(const Job *job, const char *name, const char *metric_name, double base,
                            double head)
{
    const Metric *metric = metric_find(metric_name);
    double floor = recipe_floor(job->rules, name, metric);
    Row row = { name, metric, recipe_lets_decide(job->rules, metric),
                difference_of_values(base, head, floor), NULL };
    return report_add_row(job->report, &row);
}

static bool report_sizes(const Job *job, json_t *overview, GError **error)
{
    json_t *sizes;
    if (!reader_unpack(overview, error, "{so}", "sizes", &sizes))
        return false;
    if (json_array_size(sizes) > MAX_SIZED_FILES)
        return fail(error, ERROR_TOO_LARGE, "it runs more than %d built files", MAX_SIZED_FILES);

    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const char *path, *digest;
        double code[2], data[2];
        if (!reader_unpack(json_array_get(sizes, i), error, "[s F F F F s]", &path, &code[0],
                           &code[1], &data[0], &data[1], &digest))
            return false;

        const char *name = checkout_name_of(path);
        if (!report_find_row(job->report, name, METRIC_CODE_SIZE)) {
            json_t *row = add_size_row(job, name, METRIC_CODE_SIZE, code[0], code[1]);
            if (hash_is_whole(digest))
                json_object_set_new(row, "digest", json_string(digest));
            add_size_row(job, name, METRIC_DATA_SIZE, data[0], data[1]);
        }
    }
    return true;
}

static bool has_moved_in_count(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++)
        if (status_has_moved(((Case *)match->cases->pdata[i])->instructions.status))
            return true;
    return false;
}

/* In doubt they are not, so that the time decides. */
static bool are_alike(Match *match, const Reading *base, const Reading *head)
{
    if (!base->profile || !head->profile)
        return false;

    g_auto(Turn) turn = turn_take(match->job, 1);
    Question question = { .name = "likeness",
                          .facts = json_pack("{so}", "opened", wire_pack_set(match->opened)) };
    g_autoptr(json_t) answer = ask_about_both(question, (Exhibit){ &match->base, base->profile },
                                              (Exhibit){ &match->head, head->profile },
                                              &match->findings[FINDING_LIKENESS].problem);
    return json_get_flag(answer, "are_alike");
}

/* A program may choose other code for the real CPU, and that is the code that was timed. */
bool explain_check_work(Match *match, GError **error)
{
    match->does_other_work = match_reads_differences(match);
    if (!match->does_other_work || !match->job->workshop->engine->makes_profiles ||
        has_moved_in_count(match) ||
        !are_alike(match, &match->base_counts.first, &match->head_counts.first))
        return true;

    g_auto(Reading) native_base = { 0 }, native_head = { 0 };
    if (!match_observe(match, (Counting){ .native_cpu = true }, &native_base, &native_head, error))
        return false;

    g_clear_pointer(&match->problem, g_free); /* The time then decides, which needs no note. */
    match->does_other_work = !are_alike(match, &native_base, &native_head);
    match->needs_native_cpu = match->does_other_work && native_head.profile;
    return true;
}

static bool is_in_the_patch(const Job *job, const char *name)
{
    GStrv changed = job->changed;
    while (*changed && !files_is_within(*changed, name))
        changed++;
    return *changed != NULL;
}

/* A build or a setup that is not repeatable gives each side other input, whatever the patch. */
static void note_made_inputs(const Match *match, const json_t *overview)
{
    g_autoptr(GHashTable) images = wire_unpack_set(json_object_get(overview, "images"));
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(match->opened), (GCompareFunc)strcmp);

    for (const GList *link = paths; link; link = link->next) {
        const char *name = checkout_name_of(link->data);
        if (!g_hash_table_contains(images, link->data) && !is_in_the_patch(match->job, name)) {
            report_add_note(match->job->report,
                            "'%s' reads %s, which each side's build or setup made differently",
                            match->name, name);
            return;
        }
    }
}

static bool has_moved(const Match *match)
{
    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    return moved->len > 0;
}

/* If nothing that it reads differs, the head's profile serves for both. */
static Exhibit base_exhibit(const Match *match)
{
    return (Exhibit){ &match->base,
                      match_reads_differences(match) ? match->base_counts.first.profile : NULL };
}

static Exhibit head_exhibit(const Match *match)
{
    return (Exhibit){ &match->head, match->head_counts.first.profile };
}

/* The marks of one that moved come with its blame. */
static bool ask_for_overview(void *data, GError **error G_GNUC_UNUSED)
{
    Match *match = data;
    Finding *finding = &match->findings[FINDING_OVERVIEW];
    finding_clear(finding);

    g_auto(Turn) turn = turn_take(match->job, 1);
    Question question = { .name = "overview",
                          .facts = json_pack(
                              "{sb sb}", "wants_marks", !has_moved(match), "wants_digests",
                              json_get_text(match->job->weighing->part, "variant") != NULL) };
    finding->answer =
        ask_about_both(question, base_exhibit(match), head_exhibit(match), &finding->problem);
    return true;
}

/* What the analysis of loops needs of a match that may still be counted. */
typedef struct {
    Match *match;
    Exhibit base, head;
    bool has_moved;
} Loops;

static bool ask_for_loops(void *data, GError **error G_GNUC_UNUSED)
{
    g_autofree Loops *loops = data;
    throughput_of_match(loops->match, loops->base, loops->head, loops->has_moved);
    return true;
}

static Errand *start_loops(Match *match)
{
    Loops loops = { match, base_exhibit(match), head_exhibit(match), has_moved(match) };
    match->has_loops_of_a_move = loops.has_moved;
    return errand_start(ask_for_loops, g_memdup2(&loops, sizeof loops));
}

/* With both profiles in, later repeats leave them as they are. */
void explain_look_ahead(Match *match)
{
    if (has_moved_in_count(match) && !match->incomparable && base_exhibit(match).profile &&
        head_exhibit(match).profile)
        match->loops_errand = start_loops(match);
}

static bool finish(Errand **errand, GError **error)
{
    return !*errand || errand_finish(g_steal_pointer(errand), error);
}

bool explain_await(Match *match, GError **error)
{
    bool can_go_on = finish(&match->explanation, error);
    return finish(&match->loops_errand, error) && can_go_on;
}

bool explain_match(void *data, GError **error)
{
    Match *match = data;
    if (!match->job->workshop->engine->makes_profiles)
        return true;

    if (!match->has_loops_of_a_move || !has_moved(match)) {
        finish(&match->loops_errand, NULL);
        match->loops_errand = start_loops(match);
    }

    Errand *overview = errand_start(ask_for_overview, match);
    bool can_go_on = blame_match(match, error);
    finish(&overview, NULL);
    finish(&match->loops_errand, NULL);
    return can_go_on;
}

static void note_problem(const Match *match, FindingKind kind, const char *lack)
{
    if (match->findings[kind].problem)
        report_add_note(match->job->report, "'%s' %s: %s", match->name, lack,
                        match->findings[kind].problem->message);
}

static void report_overview(Match *match)
{
    Finding *overview = &match->findings[FINDING_OVERVIEW];
    if (!report_sizes(match->job, overview->answer, &overview->problem)) {
        note_problem(match, FINDING_OVERVIEW, "has no sizes of its programs");
        match_report_unknown(match, METRIC_CODE_SIZE, overview->problem->message);
        match_report_unknown(match, METRIC_DATA_SIZE, overview->problem->message);
    }

    throughput_report(match);
    note_problem(match, FINDING_LOOPS, "has no throughput analysis");
    if (has_moved(match) && overview->answer)
        note_made_inputs(match, overview->answer);
}

void explain_report(Match *match)
{
    const Job *job = match->job;
    if (!job->workshop->engine->makes_profiles) {
        report_add_note(job->report,
                        "the %s engine makes no profile, so the report names no functions or lines",
                        job->workshop->engine->name);
        match_report_unmeasured(match, METRIC_CODE_SIZE);
        match_report_unmeasured(match, METRIC_DATA_SIZE);
        return;
    }

    note_problem(match, FINDING_LIKENESS, "is taken to run other code on the head");
    report_overview(match);

    Finding *blame = &match->findings[FINDING_BLAME];
    if (match->problem)
        report_add_note(job->report, "a run to explain the change failed: %s", match->problem);
    findings_take(job->report, blame->answer, &blame->problem);
    note_problem(match, FINDING_BLAME, "has no blame");

    json_t *marked = has_moved(match) ? blame->answer : match->findings[FINDING_OVERVIEW].answer;
    listing_add_marks(job->listing, json_object_get(marked, "marks"));
}

void explain_job(const Job *job)
{
    if (job->listing) {
        blame_sort(job->report);
        listing_report(job->listing, job->report);
        return;
    }

    /* A side did not build. Its error is read beside the patch. */
    Diff *diff = source_diff(job->weighing->source, job->base.tree, job->head.tree, NULL);
    g_autoptr(Listing) listing = diff ? listing_new(diff) : NULL;
    if (listing)
        listing_report(listing, job->report);
}
