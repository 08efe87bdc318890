/* both_sides.c - count the base and the head at once. A count does not mind a busy machine. */
#include "worker/steps/match.h"

/* The translator needs some memory too, and more for call stacks. */
#define ENGINE_MEMORY (512 << 20)

typedef struct {
    SideWork work;
    void *side;
    GError *error;
} Errand;

static void *run_errand(void *data)
{
    Errand *errand = data;
    errand->work(errand->side, &errand->error);
    return NULL;
}

/* Threads that wait for each other execute more when they must share the processors. */
static bool keeps_to_itself(const Trial *trial)
{
    const Ending *first = &trial->first;
    return first->cpu_time <= first->wall_time + first->wall_time / 10 &&
           first->max_rss + ENGINE_MEMORY < trial->job->sandboxes[STEP_RUN].limits.memory / 4;
}

bool match_on_both_sides(const Match *match, SideWork work, void *base, void *head, GError **error)
{
    if (g_get_num_processors() < 2 || !keeps_to_itself(&match->base) ||
        !keeps_to_itself(&match->head))
        return work(base, error) && work(head, error);

    Errand errand = { work, base, NULL };
    GThread *thread = g_thread_new("base", run_errand, &errand);
    bool can_go_on = work(head, error);
    g_thread_join(thread);

    if (errand.error)
        g_propagate_error(can_go_on ? error : NULL, errand.error);
    return can_go_on && !errand.error;
}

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

bool match_observe(const Match *match, Counting counting, Reading *base, Reading *head,
                   GError **error)
{
    counting.wants_profile = true;
    counting.native_cpu |= match->needs_native_cpu;

    Observation before = { &match->base, counting, base, NULL };
    Observation after = { &match->head, counting, head, NULL };
    bool can_go_on = match_on_both_sides(match, observe, &before, &after, error);

    if (before.problem || after.problem) {
        report_add_note(match->job->report, "a run to explain the change failed: %s",
                        after.problem ? after.problem : before.problem);
        reading_clear(base);
        reading_clear(head);
    }
    g_free(before.problem);
    g_free(after.problem);
    return can_go_on;
}
