/* events.c - add a row for each event that tare.yml asks for.
 *
 * Each comes from the best source that this machine has. Both sides always take an event from the
 * same one, and a source that fails leaves its events to the next.
 */
#include "worker/engines/perf.h"
#include "worker/engines/simulator.h"
#include "worker/steps/ask.h"
#include "worker/steps/match.h"

/* Counters differ from run to run; profiles and simulations do not. */
#define COUNTER_PAIRS 7

typedef struct {
    Match *match;
    EventSet lacking;
    char *problem; /* Why the last source that failed did. */

    Difference differences[EVENT_COUNT];
    EventSet simulated;
} Survey;

static void survey_clear(Survey *survey)
{
    g_free(survey->problem);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* A patch cannot take away an event that a trusted commit asks for, or lets decide. */
static EventSet wanted_events(const Job *job)
{
    EventSet events = job->base.recipe->events | job->head.recipe->events;
    events_foreach(ALL_EVENTS, event)
        if (recipe_lets_decide(job->rules, event_metric(event)))
            events |= ONLY(event);
    return events | (job->rules ? job->rules->events : 0);
}

static char *describe_problem(const Count *count, const GError *cause)
{
    if (cause)
        return g_strdup(cause->message);
    if (count_is_refused(count))
        return g_strdup(count->refusal);
    return count->ending.failure ? g_strconcat("it ", count->ending.failure, NULL) : NULL;
}

static void tally_profile(const Trial *trial, Count *count, GError **error)
{
    g_autoptr(json_t) counts = ask_about("tally", NULL, (Exhibit){ trial, count->profile }, error);
    events_foreach(PROFILE_EVENTS, event)
        if (json_is_integer(json_array_get(counts, event)))
            tally_set(&count->tally, event, json_integer_value(json_array_get(counts, event)));
}

/* Leaves the tally empty, and says why, if the run gave nothing. */
static bool observe(Survey *survey, Trial *trial, const Engine *engine, Counting counting,
                    Tally *tally, GError **error)
{
    g_auto(Session) session = { 0 };
    g_auto(Count) count = { 0 };
    g_autoptr(GError) cause = NULL;

    bool can_run = engine != &simulator_engine || engine->probe(&cause);
    if (can_run && !trial_run_engine(trial, engine, counting, &session, &count, &cause) &&
        error_kind(cause) != ERROR_UNAVAILABLE) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }

    if (count.profile && !cause && !count.ending.failure)
        tally_profile(trial, &count, &cause);

    g_autofree char *problem = describe_problem(&count, cause);
    if (problem) {
        g_free(survey->problem);
        survey->problem = g_strdup_printf("on the %s, %s", trial->side->name, problem);
        return true;
    }

    *tally = count.tally;
    return true;
}

static void settle(Survey *survey, Event event, const Tally *base, const Tally *head, size_t pairs)
{
    double base_counts[COUNTER_PAIRS], head_counts[COUNTER_PAIRS];
    for (size_t i = 0; i < pairs; i++) {
        base_counts[i] = (double)base[i].counts[event];
        head_counts[i] = (double)head[i].counts[event];
    }

    /* A single pair cannot show its own luck, but the repeats of the count have. */
    const Match *match = survey->match;
    double luck = pairs > 1 ? 0
                            : MAX(series_spread(&match->base_counts, match->name),
                                  series_spread(&match->head_counts, match->name));
    double floor = MAX(match_floor(match, event_metric(event)->name), luck);

    survey->differences[event] =
        difference_of_events((Pairs){ base_counts, head_counts, pairs }, floor, event_slack(event));
    survey->simulated |= base->simulated & ONLY(event);
    survey->lacking &= ~ONLY(event);
}

/* Settles those of the events that every run of both sides gave. */
static bool take_pairs(Survey *survey, const Engine *engine, Counting counting, size_t pairs,
                       GError **error)
{
    Match *match = survey->match;
    Tally base[COUNTER_PAIRS] = { 0 }, head[COUNTER_PAIRS] = { 0 };

    for (size_t i = 0; i < pairs && counting.events; i++) {
        counting.seed = pairs > 1 ? i + 1 : 0;
        if (!observe(survey, &match->base, engine, counting, &base[i], error))
            return false;

        counting.events &= base[i].known;
        if (counting.events && !observe(survey, &match->head, engine, counting, &head[i], error))
            return false;
        counting.events &= head[i].known;
    }

    events_foreach(counting.events, event)
        settle(survey, event, base, head, pairs);
    return true;
}

/* One run has room for only some events, so this goes on while it gains any. */
static bool take_from(Survey *survey, const Engine *engine, EventSet events, GError **error)
{
    Counting counting = { .wants_profile = engine->makes_profiles };

    while (counting.events != (events & survey->lacking)) {
        counting.events = events & survey->lacking;
        if (!take_pairs(survey, engine, counting, engine == &perf_engine ? COUNTER_PAIRS : 1,
                        error))
            return false;
    }
    return true;
}

static bool take_events(Survey *survey, GError **error)
{
    const Engine *engine = survey->match->job->workshop->engine;
    if ((engine->makes_profiles && !take_from(survey, engine, PROFILE_EVENTS, error)) ||
        !take_from(survey, &perf_engine, perf_countable(survey->lacking), error))
        return false;

    if (survey->lacking & ONLY(EVENT_INSTRUCTIONS))
        survey->differences[EVENT_INSTRUCTIONS] = survey->match->whole->instructions;
    survey->lacking &= ~ONLY(EVENT_INSTRUCTIONS);
    return take_from(survey, &simulator_engine, ALL_EVENTS & ~KERNEL_EVENTS, error);
}

static void add_event_row(const Survey *survey, Event event)
{
    const Match *match = survey->match;
    bool is_simulated = survey->simulated & ONLY(event);

    Row row = { .benchmark = match->name,
                .metric = event_metric(event),
                .difference = survey->differences[event] };
    row.decides = !is_simulated && recipe_lets_decide(match->job->rules, row.metric);
    json_object_set_new(report_add_row(match->job->report, &row), "simulated",
                        json_boolean(is_simulated));
}

/* Not knowing is never "unchanged" for an event that decides. One that fell to the simulator would
 * not have. */
static void report_lacking(const Survey *survey, EventSet events, const char *reason)
{
    const Match *match = survey->match;
    g_autofree char *names = events_list_names(events);
    if (events)
        report_add_note(match->job->report, "'%s' has no count of %s: %s", match->name, names,
                        reason);

    events_foreach(events &KERNEL_EVENTS, event) {
        const Metric *metric = event_metric(event);
        Row row = { match->name, metric, true, difference_unknown(STATUS_FAILED, metric->floor),
                    reason };
        if (recipe_lets_decide(match->job->rules, metric))
            report_add_row(match->job->report, &row);
    }
}

bool events_match(Match *match, GError **error)
{
    EventSet wanted = wanted_events(match->job);
    if (!wanted)
        return true;
    if (!match->whole) {
        report_add_note(match->job->report,
                        "'%s' has no events: a harness fills its time whatever the code costs",
                        match->name);
        return true;
    }

    job_progress(match->job, "counting the events of %s", match->name);
    gint64 start = g_get_monotonic_time();
    g_auto(Survey) survey = { .match = match, .lacking = wanted };
    if (!take_events(&survey, error))
        return false;
    job_add_time(match->job, "events", start);

    events_foreach(wanted & ~survey.lacking, event)
        add_event_row(&survey, event);

    EventSet locked = survey.lacking & KERNEL_EVENTS & ~perf_countable(survey.lacking);
    report_lacking(&survey, locked, PERF_IS_LOCKED);
    report_lacking(&survey, survey.lacking & ~locked,
                   survey.problem ? survey.problem : "the counters were busy");
    return true;
}
