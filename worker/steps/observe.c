/* observe.c - run both sides once more, for profiles that no verdict on their counts rests on. */
#include "worker/steps/errands.h"
#include "worker/steps/match.h"

typedef struct {
    const Trial *trial;
    Counting counting;
    Reading *reading;
    char *problem;
} Observation;

static bool observe(void *side, GError **error)
{
    Observation *it = side;
    return trial_observe(it->trial, it->counting, it->reading, &it->problem, error);
}

bool match_observe(Match *match, Counting counting, Reading *base, Reading *head, GError **error)
{
    counting.wants_profile = true;
    counting.native_cpu |= match->needs_native_cpu;

    Observation before = { &match->base, counting, base, NULL };
    Observation after = { &match->head, counting, head, NULL };
    Errand *errand = errand_start(observe, &before);
    bool can_go_on = observe(&after, error);
    can_go_on &= errand_finish(errand, error);

    if (before.problem || after.problem) {
        g_free(match->problem);
        match->problem = g_strdup(after.problem ? after.problem : before.problem);
        reading_clear(base);
        reading_clear(head);
    }
    g_free(before.problem);
    g_free(after.problem);
    return can_go_on;
}
