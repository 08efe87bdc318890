/* rows.c - a match's rows in the report, and which of them decide. */
#include "worker/steps/match.h"
#include "worker/steps/throughput.h"

#include <string.h>

static json_t *add_row(const Match *match, const char *name, const char *metric,
                       Difference difference, bool decides, const char *reason)
{
    Row row = { name, metric_find(metric), decides, difference, reason };
    return report_add_row(match->job->report, &row);
}

void match_add_uncompared_row(const Match *match, Status status, const char *reason)
{
    add_row(match, match->name, METRIC_INSTRUCTIONS,
            difference_unknown(status, match_floor(match, METRIC_INSTRUCTIONS)), true, reason);
}

bool match_lets_decide(const Match *match, const char *metric)
{
    return recipe_lets_decide(match->job->rules, metric_find(metric));
}

#define IGNORES_CLOCK                                                                            \
    "its harness prints a time that does not follow its instructions, such as a manual time, a " \
    "stored one or a sleep; time its work by the clock, or leave the case out"
#define VARIES "its count varies too much from run to run to tell"

/* These runtimes have threads of their own, and a way to do without. */
static const char *explain_noise(const Benchmark *benchmark)
{
    static const struct {
        const char *command, *cure, *advice;
    } runtimes[] = {
        { "\\bnode\\s", "--single-threaded", VARIES "; try node --single-threaded" },
        { "\\bjava\\s", "-Xbatch", VARIES "; try java -Xbatch -XX:+UseSerialGC" },
        { "\\bgo\\s|-test\\.bench", "GOMAXPROCS", VARIES "; try GOMAXPROCS=1" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
        if (g_regex_match_simple(runtimes[i].command, benchmark->command, 0, 0) &&
            !strstr(benchmark->command, runtimes[i].cure))
            return runtimes[i].advice;
    return VARIES;
}

static const char *explain_count(const Match *match, const Case *one)
{
    switch (one->instructions.status) {
    case STATUS_INCOMPARABLE:
        return one->ignores_clock ? IGNORES_CLOCK : match->incomparable;
    case STATUS_REMOVED:
        return "the head no longer reports it";
    case STATUS_NOISY:
        return explain_noise(match->head.benchmark);
    default:
        return one->is_coarse ? "it is too small, or printed too roughly, to decide by" : NULL;
    }
}

static void add_count_row(const Match *match, const Case *one)
{
    json_t *row = add_row(match, one->name, METRIC_INSTRUCTIONS, one->instructions, !one->is_coarse,
                          explain_count(match, one));

    json_object_update_new(row, json_pack("{sb sb sb sf}", "reused",
                                          match->is_reused && !match->incomparable, "base_reused",
                                          match->base_counts.stored > 0, "threaded",
                                          match->head_counts.first.is_threaded, "spread",
                                          series_spread(&match->head_counts, one->name)));
}

/* Why a time that moved is not the patch's doing, or not what the benchmark asks about. */
const char *match_excuse_time(const Match *match)
{
    if (match_lets_decide(match, METRIC_WALL_TIME))
        return NULL;
    if (match->head.benchmark->measure)
        return "the time is the whole command's, not the measured function's, so it does not "
               "decide";
    if (!match->does_other_work)
        return "the code that ran and its data differ only in their addresses, so the time does "
               "not decide";
    return NULL;
}

/* A function that has changed may have sent its work to the kernel or to another thread, where its
 * count does not follow. */
bool match_may_hide_work(const Match *match)
{
    return match->head.benchmark->measure && match->does_other_work &&
           !match_lets_decide(match, METRIC_WALL_TIME);
}

static void add_doubt_row(const Match *match, const Case *one)
{
    Difference time = one->wall_time;
    time.status = STATUS_INCOMPARABLE;

    g_autofree char *reason = g_strdup_printf(
        "%s has changed and the whole command is %.0f%% slower, which the function's count does "
        "not show; its work may have moved to the kernel or to another thread",
        match->head.benchmark->measure, time.percent);
    add_row(match, one->name, METRIC_WALL_TIME, time, true, reason);
}

static void add_time_row(const Match *match, const Case *one)
{
    Status status = one->wall_time.status;
    if (status == STATUS_REGRESSED && one->instructions.status != STATUS_REGRESSED &&
        match_may_hide_work(match)) {
        add_doubt_row(match, one);
        return;
    }

    const char *excuse = match_excuse_time(match);
    bool is_excused = status_has_moved(status) && excuse;

    add_row(match, one->name, METRIC_WALL_TIME, one->wall_time,
            status != STATUS_NOISY && !is_excused, is_excused ? excuse : NULL);

    if (status == STATUS_NOISY && !excuse && one->wall_time.percent > 0 &&
        one->wall_time.repeats == MAX_TIMED_PAIRS && one->instructions.status != STATUS_REGRESSED)
        report_add_note(match->job->report,
                        "'%s' looked %.0f%% slower, but this machine's times were too unsteady to "
                        "confirm it",
                        one->name, one->wall_time.percent);
}

static void add_informing_row(const Match *match, const char *metric, Difference difference)
{
    add_row(match, match->name, metric, difference,
            match_lets_decide(match, metric) && difference.status != STATUS_NOISY, NULL);
}

void match_report_unknown(const Match *match, const char *metric, const char *reason)
{
    if (match_lets_decide(match, metric))
        add_row(match, match->name, metric,
                difference_unknown(STATUS_FAILED, match_floor(match, metric)), true, reason);
}

void match_report_unmeasured(const Match *match, const char *metric)
{
    g_autofree char *reason =
        g_strdup_printf("%s is to decide, but the %s engine cannot measure it", metric,
                        match->job->workshop->engine->name);
    match_report_unknown(match, metric, reason);
}

static void add_heap_row(const Match *match, const char *metric, guint64 base, guint64 head)
{
    if (match->head_counts.first.has_heap)
        add_informing_row(
            match, metric,
            difference_of_values((double)base, (double)head, match_floor(match, metric)));
    else
        match_report_unmeasured(match, metric);
}

/* Watching the heap is slow, so only the first repeat does. The base goes without one if its result
 * is stored and it opens nothing that differs. */
static void add_heap_rows(const Match *match)
{
    const Reading *head = &match->head_counts.first;
    const Reading *base = match->base_counts.first.run ? &match->base_counts.first : head;
    if (base == head && status_has_moved(match->whole->instructions.status))
        return;

    add_heap_row(match, METRIC_HEAP_ALLOCATIONS, base->heap_allocations, head->heap_allocations);
    add_heap_row(match, METRIC_HEAP_BYTES, base->heap_bytes, head->heap_bytes);
}

void match_add_rows(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++) {
        const Case *one = match->cases->pdata[i];
        add_count_row(match, one);
        if (one->wall_time.repeats > 0)
            add_time_row(match, one);
    }

    if (match->cpu_time.repeats > 0)
        add_informing_row(match, METRIC_CPU_TIME, match->cpu_time);
    if (match->max_rss.repeats > 0)
        add_informing_row(match, METRIC_MAX_RSS, match->max_rss);
    if (match->whole && match_is_under_way(match))
        add_heap_rows(match);
    throughput_add_row(match);
}
