/* blame.c - run a benchmark that moved once more, with call stacks, and name the cause. */
#include "worker/explain/blame/blame.h"
#include "worker/explain/call_tree.h"
#include "worker/explain/focus.h"
#include "worker/explain/functions.h"
#include "worker/steps/match.h"

#include <math.h>

#define MAX_BLAMED_CASES 5

/* The time needs explaining where the count does not explain it. */
static Move move_of(const Match *match, const Case *one)
{
    Status count = one->instructions.status;
    Status time = match->does_other_work ? one->wall_time.status : STATUS_UNCHANGED;
    bool is_time = status_has_moved(time) && count != time && count != STATUS_REGRESSED;

    g_autoptr(json_t) base = report_number(one->instructions.base);
    g_autoptr(json_t) head = report_number(one->instructions.head);
    return (Move){
        .change = json_number_value(head) - json_number_value(base),
        .time_change = is_time * (time == STATUS_REGRESSED ? 1 : -1),
        .opened = match->opened,
    };
}

static double urgency_of(const Case *one)
{
    double size = MIN(fabs(one->instructions.percent), 1e6);
    if (one->instructions.status == STATUS_REGRESSED || one->wall_time.status == STATUS_REGRESSED)
        return size;
    return -1 / (1 + size);
}

static int compare_cases(const void *left, const void *right)
{
    double a = urgency_of(*(Case *const *)left), b = urgency_of(*(Case *const *)right);
    return (a < b) - (a > b);
}

GPtrArray *match_moved_cases(const Match *match)
{
    GPtrArray *moved = g_ptr_array_new();
    for (guint i = 0; i < match->cases->len; i++) {
        Case *one = match->cases->pdata[i];
        if (status_has_moved(one->instructions.status) || move_of(match, one).time_change)
            g_ptr_array_add(moved, one);
    }

    /* A command's timers are parts of it, so its own blame covers theirs. */
    if (g_ptr_array_find(moved, match->whole, NULL)) {
        g_ptr_array_set_size(moved, 0);
        g_ptr_array_add(moved, match->whole);
    }

    g_ptr_array_sort(moved, compare_cases);
    g_ptr_array_set_size(moved, (int)MIN(moved->len, MAX_BLAMED_CASES));
    return moved;
}

/* The seed whose own difference is nearest to the row's, so that luck is not what is explained. */
static guint typical_seed(const Match *match, const Case *one)
{
    PairStore store;
    Pairs pairs = samples_pair(match->base_counts.samples, match->head_counts.samples, one->name,
                               METRIC_INSTRUCTIONS, one->instructions.repeats, &store);
    double change = one->instructions.head - one->instructions.base;

    guint best = 0;
    for (guint seed = 1; seed < pairs.count; seed++)
        if (fabs(pairs.head[seed] - pairs.base[seed] - change) <
            fabs(pairs.head[best] - pairs.base[best] - change))
            best = seed;
    return best;
}

static void report_row(const Match *match, const Accused *row)
{
    json_t *report = match->job->report;
    blame_row(report, match->job->changes, row);
    functions_report(report, row->benchmark, row->executions, row->scales);
    call_tree_report(report, row->benchmark, row->executions, row->scales);
}

/* A harness runs for the same time on both sides, so its profile is scaled to one iteration. */
static void blame_case(const Match *match, const Case *one, const Execution *base,
                       const Execution *head)
{
    Accused row = { one->name, { base, head }, { 1, 1 }, move_of(match, one) };
    if (match->whole) {
        report_row(match, &row);
        return;
    }

    const char *own_name = one->name + strlen(match->name);
    g_autoptr(Execution) base_part = execution_focus(base, own_name, match->cases->len);
    g_autoptr(Execution) head_part = execution_focus(head, own_name, match->cases->len);
    if (base_part && head_part) {
        row.executions[SIDE_BASE] = base_part;
        row.executions[SIDE_HEAD] = head_part;
    }

    row.scales[SIDE_BASE] =
        one->instructions.base / (double)row.executions[SIDE_BASE]->instructions;
    row.scales[SIDE_HEAD] =
        one->instructions.head / (double)row.executions[SIDE_HEAD]->instructions;
    report_row(match, &row);
}

bool blame_observe(Match *match, GError **error)
{
    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    if (moved->len == 0 || !match->job->workshop->engine->makes_profiles)
        return true;

    job_progress(match->job, "explaining %s", match->name);
    Counting counting = { .seed = typical_seed(match, moved->pdata[0]), .wants_calls = true };
    return match_observe(match, counting, &match->base_calls, &match->head_calls, error);
}

void blame_match(const Match *match)
{
    if (match->problem)
        report_add_note(match->job->report, "a run to explain the change failed: %s",
                        match->problem);

    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    const Execution *base = match->base_calls.execution, *head = match->head_calls.execution;
    for (guint i = 0; head && i < moved->len; i++)
        blame_case(match, moved->pdata[i], base, head);
}
