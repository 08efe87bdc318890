#include "core/event.h"

static const struct {
    Metric metric;
    double slack;
} events[EVENT_COUNT] = {
    [EVENT_INSTRUCTIONS] = { { "instructions-retired", "count", 0.2 }, 0 },
    [EVENT_L1D_LOAD_MISSES] = { { "l1d-cache-load-misses", "count", 5 }, 100 },
    [EVENT_L1D_STORE_MISSES] = { { "l1d-cache-store-misses", "count", 5 }, 100 },
    [EVENT_L1I_LOAD_MISSES] = { { "l1i-cache-load-misses", "count", 5 }, 100 },
    [EVENT_DTLB_LOAD_MISSES] = { { "data-tlb-load-misses", "count", 5 }, 100 },
    [EVENT_DTLB_STORE_MISSES] = { { "data-tlb-store-misses", "count", 5 }, 100 },
    [EVENT_ITLB_LOAD_MISSES] = { { "instruction-tlb-load-misses", "count", 5 }, 100 },
    [EVENT_BRANCH_MISSES] = { { "branch-prediction-misses", "count", 5 }, 100 },
    [EVENT_LOADS] = { { "loads", "count", 1 }, 0 },
    [EVENT_STORES] = { { "stores", "count", 1 }, 0 },
    [EVENT_BRANCHES] = { { "branches", "count", 1 }, 0 },
    [EVENT_PAGE_FAULTS] = { { "page-faults", "count", 5 }, 20 },
    [EVENT_CONTEXT_SWITCHES] = { { "context-switches", "count", 10 }, 50 },
    [EVENT_TASK_CLOCK] = { { "task-clock", "ns", 10 }, 1e6 },
};

const Metric *event_metric(Event event)
{
    return &events[event].metric;
}

double event_slack(Event event)
{
    return events[event].slack;
}

static bool add_event(const char *name, EventSet *set, GError **error)
{
    for (Event event = 0; event < EVENT_COUNT; event++) {
        if (g_ascii_strcasecmp(name, events[event].metric.name) == 0) {
            *set |= ONLY(event);
            return true;
        }
    }

    g_autofree char *names = events_list_names(ALL_EVENTS);
    return fail(error, ERROR_INVALID, "unknown event '%s'; the events are %s", name, names);
}

bool events_parse(const char *names, EventSet *set, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(names, ", \t\n", -1);
    bool has_name = false;

    for (GStrv word = words; *word; word++) {
        has_name |= **word != '\0';
        if (**word && !add_event(*word, set, error))
            return false;
    }
    return has_name || add_event(names, set, error);
}

char *events_list_names(EventSet set)
{
    GString *names = g_string_new(NULL);
    events_foreach(set, event)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", events[event].metric.name);
    return g_string_free(names, FALSE);
}

void tally_set(Tally *tally, Event event, guint64 count)
{
    tally->counts[event] = count;
    tally->known |= ONLY(event);
}

void tally_merge(Tally *tally, const Tally *more)
{
    EventSet added = more->known & ~tally->known;
    events_foreach(added, event)
        tally_set(tally, event, more->counts[event]);
    tally->simulated |= more->simulated & added;
}
