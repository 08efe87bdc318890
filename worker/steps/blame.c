/* blame.c - run a benchmark that moved once more, with call stacks, and name the cause. */
#include "worker/steps/ask.h"
#include "worker/steps/match.h"
#include "worker/steps/turns.h"

#include <math.h>
#include <string.h>

#define MAX_BLAMED_CASES 5

/* The time needs explaining where the count does not explain it. */
static int time_change_of(const Match *match, const Case *one)
{
    Status count = one->instructions.status;
    Status time = match->does_other_work ? one->wall_time.status : STATUS_UNCHANGED;
    bool is_time = status_has_moved(time) && count != time && count != STATUS_REGRESSED;
    return is_time * (time == STATUS_REGRESSED ? 1 : -1);
}

bool match_has_moved_in_time(const Match *match)
{
    for (guint i = 0; i < match->cases->len; i++)
        if (time_change_of(match, match->cases->pdata[i]))
            return true;
    return false;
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
        if (status_has_moved(one->instructions.status) || time_change_of(match, one))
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

static json_t *describe_case(const Match *match, const Case *one)
{
    g_autoptr(json_t) base = report_number(one->instructions.base);
    g_autoptr(json_t) head = report_number(one->instructions.head);

    return json_pack("{ss ss so? so? sf si}", "name", one->name, "own_name",
                     one->name + strlen(match->name), "base", json_real(one->instructions.base),
                     "head", json_real(one->instructions.head), "change",
                     json_number_value(head) - json_number_value(base), "time_change",
                     time_change_of(match, one));
}

static json_t *describe_moves(const Match *match, const GPtrArray *moved)
{
    json_t *cases = json_array();
    for (guint i = 0; i < moved->len; i++)
        json_array_append_new(cases, describe_case(match, moved->pdata[i]));

    return json_pack("{so so sb si}", "moved", cases, "opened", wire_pack_set(match->opened),
                     "is_whole", match->whole != NULL, "cases", match->cases->len);
}

bool blame_match(Match *match, GError **error)
{
    g_autoptr(GPtrArray) moved = match_moved_cases(match);
    if (moved->len == 0 || !match->job->workshop->engine->makes_profiles)
        return true;

    job_progress(match->job, "explaining %s", match->name);
    Counting counting = { .seed = typical_seed(match, moved->pdata[0]), .wants_calls = true };
    g_auto(Reading) base = { 0 }, head = { 0 };
    if (!match_observe(match, counting, &base, &head, error))
        return false;

    g_auto(Turn) turn = turn_take(match->job, 1);
    Finding *finding = &match->findings[FINDING_BLAME];
    finding_clear(finding);
    if (head.profile)
        finding->answer =
            ask_about_both((Question){ .name = "blame", .facts = describe_moves(match, moved) },
                           (Exhibit){ &match->base, base.profile },
                           (Exhibit){ &match->head, head.profile }, &finding->problem);
    return true;
}
