#include "cli/count_events.h"

#include "core/units.h"
#include "core/verdict/verdict.h"
#include "worker/engines/perf.h"
#include "worker/engines/simulator.h"
#include "worker/explain/steps.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

/* Engines differ by less than this over the same work: a share, and what starting up costs. */
#define SAME_WORK_SHARE 0.2
#define SAME_WORK_SLACK 1e6

const Engine *count_events_find_engine(const char *name, EventSet events, bool needs_profile,
                                       GError **error)
{
    EventSet countable = perf_countable(events) | (events & KERNEL_EVENTS);
    bool is_free = (!name || g_str_equal(name, "auto")) && !needs_profile;
    bool needs_counters = countable & ~(PROFILE_EVENTS | ONLY(EVENT_INSTRUCTIONS));

    if (is_free ? needs_counters : countable && g_strcmp0(name, perf_engine.name) == 0)
        return &perf_engine;

    const Engine *engine = engine_find(name, error);
    if (engine && engine != &perf_engine && (events & KERNEL_EVENTS)) {
        g_autofree char *names = events_list_names(events & KERNEL_EVENTS);
        return fail_null(error, ERROR_INVALID,
                         "the %s engine's own work would count as %s; use --engine perf",
                         engine->name, names);
    }
    return engine;
}

bool count_events_may_repeat(EventSet events)
{
    return events & ~KERNEL_EVENTS;
}

static bool run_again(const Counting *counting, Count *count, Replay *replay, GError **error)
{
    Launcher *launcher = simulator_engine.probe(error) ? direct_launcher_new(error) : NULL;
    if (!launcher)
        return false;

    bool ran = replay_count(replay, &simulator_engine, launcher, counting, count, error);
    direct_launcher_free(launcher);
    return ran;
}

static bool was_interrupted(const Ending *ending)
{
    int number = ending->status - 128;
    return number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP;
}

/* One run's worth of the events that the tally lacks. */
static bool simulate(json_t *result, Counting counting, const Count *first, Tally *tally,
                     Replay *replay, GError **error)
{
    if (was_interrupted(&first->ending))
        return fail(error, ERROR_CANCELED, "the command was interrupted");

    g_auto(Count) count = { 0 };
    if (!run_again(&counting, &count, replay, error))
        return false;
    if (count.refusal)
        return fail(error, ERROR_UNAVAILABLE, "%s", count.refusal);
    if (count.ending.status != first->ending.status)
        return fail(error, ERROR_UNAVAILABLE, "run again, the command ended with status %d, not %d",
                    count.ending.status, first->ending.status);

    double expected = (double)first->instructions, simulated = (double)count.instructions;
    if (expected > 0 && fabs(simulated - expected) > SAME_WORK_SHARE * expected + SAME_WORK_SLACK)
        report_add_note(result, "the command did other work when it ran again, so the simulated "
                                "events are not those of its first run");

    tally_merge(tally, &count.tally);
    return true;
}

static void note_unknown(json_t *result, EventSet events, const char *reason)
{
    g_autofree char *names = events_list_names(events);
    if (events)
        report_add_note(result, "no count of %s: %s", names, reason);
}

static void write_tally(json_t *result, EventSet events, const Tally *tally)
{
    events_foreach(events, event) {
        const char *name = event_metric(event)->name;
        bool is_known = tally->known & ONLY(event);

        json_object_set_new(json_object_get(result, "events"), name,
                            is_known ? json_integer((json_int_t)tally->counts[event])
                                     : json_null());
        if (tally->simulated & ONLY(event))
            report_add(result, "simulated", json_string(name));
    }
}

void count_events_add(json_t *result, const Counting *counting, const Count *first,
                      const Execution *execution, Replay *replay)
{
    Tally tally = first->tally;
    if (first->instructions > 0)
        tally_set(&tally, EVENT_INSTRUCTIONS, first->instructions);
    if (execution && (counting->events & PROFILE_EVENTS))
        execution_tally(execution, &tally);

    Counting again = { .command = counting->command, .seed = counting->seed };
    g_autoptr(GError) cause = NULL;
    while (!cause && (again.events = counting->events & ~tally.known & ~KERNEL_EVENTS))
        if (!simulate(result, again, first, &tally, replay, &cause))
            note_unknown(result, again.events, cause->message);

    note_unknown(result, counting->events & KERNEL_EVENTS & ~tally.known, PERF_IS_LOCKED);
    write_tally(result, counting->events, &tally);
}

void count_events_print(const json_t *result)
{
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(result, "events"), name, value) {
        g_autofree char *amount = units_format(json_number_value(value), metric_find(name)->unit);
        fprintf(stderr, "%18s  %s%s\n", json_is_null(value) ? "-" : amount, name,
                json_list_has(json_object_get(result, "simulated"), name) ? " (simulated)" : "");
    }

    size_t index;
    json_array_foreach(json_object_get(result, "notes"), index, value)
        fprintf(stderr, "%18s  %s\n", "", json_string_value(value));
}
