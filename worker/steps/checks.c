#include "worker/steps/checks.h"

#include "worker/steps/ask.h"
#include "worker/steps/installed.h"

#include <math.h>
#include <string.h>

/* A program that fills a time budget does a quarter of the work when the clock runs this fast. */
#define OTHER_CLOCK_RATE 4
#define CLOCK_TOLERANCE 0.05

#define FILLS_A_TIME_BUDGET                                                                       \
    "its count follows the clock, so it would execute the same whatever the code costs; give it " \
    "a fixed amount of work, or name its harness in " RECIPE_FILE

#define RUNS_THE_SYSTEMS "it runs the system's %s, not the one that the patch changes; "

/* A pipeline or a list of commands has its last one's status, and a part that fails early looks
 * like a gain. Some failures are part of the work, as grep's are, so the sides are compared. */
void check_processes(Match *match)
{
    const Reading *base = &match->base_counts.first, *head = &match->head_counts.first;
    if (!base->run)
        return;

    if (base->crashed_processes != head->crashed_processes)
        match_set_incomparable(match, head->crashed_processes > base->crashed_processes
                                          ? "one of its processes crashes on the head"
                                          : "one of its processes crashes on the base");
    else if (head->failed_processes > base->failed_processes && match->whole &&
             match->whole->instructions.status == STATUS_IMPROVED)
        match_set_incomparable(match, "it does less on the head, where more of its processes exit "
                                      "with a status other than 0");
}

/* The reading stays empty if the run fails, as by a time-out of its own, which says nothing. */
static bool hurry(const Trial *trial, Reading *hurried, GError **error)
{
    g_autofree char *problem = NULL;
    return trial_observe(trial, (Counting){ .clock_rate = OTHER_CLOCK_RATE }, hurried, &problem,
                         error);
}

bool check_clock(Match *match, const Series *series, GError **error)
{
    if (!match->whole || !series->first.has_read_clock || match->incomparable)
        return true;

    g_auto(Reading) hurried = { 0 };
    if (!hurry(series->trial, &hurried, error))
        return false;

    /* More work, as in polling or showing progress, hides no change. */
    double luck = 0, usual = series_mean(series, match->name, &luck);
    if (hurried.run && usual - (double)hurried.instructions > CLOCK_TOLERANCE * usual + 5 * luck)
        match_set_incomparable(match, FILLS_A_TIME_BUDGET);
    return true;
}

static gboolean seems_no_worse(const void *data, const void *unused G_GNUC_UNUSED)
{
    const Case *one = data;
    Status status = one->instructions.status;
    return !one->is_coarse && (status == STATUS_UNCHANGED || status == STATUS_IMPROVED);
}

static double count_in(const Reading *reading, const Case *one)
{
    return json_get_number(json_object_get(reading->run, one->name), METRIC_INSTRUCTIONS);
}

/* A time that is read from the clock grows with its rate. A stored or made-up one does not. */
bool check_cases(Match *match, GError **error)
{
    if (match->whole || match->incomparable || !match_reads_differences(match) ||
        !g_ptr_array_find_with_equal_func(match->cases, NULL, seems_no_worse, NULL))
        return true;

    g_auto(Reading) hurried = { 0 };
    if (!hurry(&match->head, &hurried, error))
        return false;

    for (guint i = 0; hurried.run && i < match->cases->len; i++) {
        Case *one = match->cases->pdata[i];
        double usual = count_in(&match->head_counts.first, one);
        one->ignores_clock = seems_no_worse(one, NULL) &&
                             fabs(count_in(&hurried, one) - usual) < CLOCK_TOLERANCE * usual;
    }
    return true;
}

static bool changes_a_library(const Job *job)
{
    GStrv path = job->different;
    while (*path && !strstr(strrchr(*path, '/'), ".so"))
        path++;
    return *path != NULL;
}

bool may_have_stand_in(const Job *job)
{
    g_auto(GStrv) programs = installed_programs(job);
    return *programs || changes_a_library(job);
}

static char *explain_stand_in(const json_t *answer)
{
    const char *library = json_get_text(answer, "library");
    const char *program = json_get_text(answer, "program");
    if (library)
        return g_strdup_printf(
            RUNS_THE_SYSTEMS
            "link with -Wl,-rpath, or set LD_LIBRARY_PATH or the interpreter's path in its command",
            library);
    return program ? g_strdup_printf(RUNS_THE_SYSTEMS "start the built one by its path", program)
                   : NULL;
}

/* One that sees the patch may use the system's program as a tool. */
static char *find_binary_stand_in(const Match *match, const Series *series)
{
    g_auto(GStrv) programs =
        match_reads_differences(match) ? g_new0(char *, 1) : installed_programs(match->job);
    if (!series->first.profile || (!*programs && !changes_a_library(match->job)))
        return NULL;

    g_autoptr(GError) cause = NULL;
    json_t *facts = json_pack("{so so}", "different",
                              wire_pack_texts((const char *const *)match->job->different),
                              "programs", wire_pack_texts((const char *const *)programs));
    g_autoptr(json_t) answer =
        ask_about("stand-in", facts, (Exhibit){ series->trial, series->first.profile }, &cause);
    return cause ? g_strconcat("which libraries it runs is not known: ", cause->message, NULL)
                 : explain_stand_in(answer);
}

/* What a script imports from the system leaves no trace, so this is only likely. */
static char *find_module_stand_in(const Match *match)
{
    const char *variable = NULL;
    g_autofree char *module =
        match_reads_differences(match) ? NULL : installed_module(match, &variable);
    if (!module)
        return NULL;

    return g_strdup_printf("it reads nothing of the package that the patch changes, and may import "
                           "the system's %s instead; set %s in its command",
                           module, variable);
}

void check_stand_ins(Match *match, const Series *series)
{
    g_autofree char *reason = find_binary_stand_in(match, series);
    if (!reason)
        reason = find_module_stand_in(match);
    if (reason)
        match_set_incomparable(match, reason);
}
