/* event.h - what a run can count besides its instructions, to check a verdict against. */
#pragma once

#include "core/error.h"
#include "core/metric.h"

typedef enum {
    EVENT_INSTRUCTIONS,
    EVENT_L1D_LOAD_MISSES,
    EVENT_L1D_STORE_MISSES,
    EVENT_L1I_LOAD_MISSES,
    EVENT_DTLB_LOAD_MISSES,
    EVENT_DTLB_STORE_MISSES,
    EVENT_ITLB_LOAD_MISSES,
    EVENT_BRANCH_MISSES,
    EVENT_LOADS,
    EVENT_STORES,
    EVENT_BRANCHES,
    EVENT_PAGE_FAULTS,
    EVENT_CONTEXT_SWITCHES,
    EVENT_TASK_CLOCK,
    EVENT_COUNT,
} Event;

typedef guint32 EventSet;

#define ONLY(event) ((EventSet)1 << (event))

#define ALL_EVENTS (ONLY(EVENT_COUNT) - 1)
#define TLB_EVENTS \
    (ONLY(EVENT_DTLB_LOAD_MISSES) | ONLY(EVENT_DTLB_STORE_MISSES) | ONLY(EVENT_ITLB_LOAD_MISSES))
#define PROFILE_EVENTS (ONLY(EVENT_LOADS) | ONLY(EVENT_STORES) | ONLY(EVENT_BRANCHES))
#define KERNEL_EVENTS \
    (ONLY(EVENT_PAGE_FAULTS) | ONLY(EVENT_CONTEXT_SWITCHES) | ONLY(EVENT_TASK_CLOCK))

#define events_foreach(set, event)                      \
    for (Event event = 0; event < EVENT_COUNT; event++) \
        if ((set) & ONLY(event))

const Metric *event_metric(Event event);

/* How many of it come and go with no change in the work done. */
double event_slack(Event event);

/* Adds the events of a list such as "loads, stores", in any letter case. The error is
 * ERROR_INVALID, and lists the valid names. */
bool events_parse(const char *names, EventSet *set, GError **error);

/* "loads, stores". A new string. */
char *events_list_names(EventSet set);

/* What some runs of one command showed. */
typedef struct {
    guint64 counts[EVENT_COUNT];
    EventSet known, simulated;
} Tally;

void tally_set(Tally *tally, Event event, guint64 count);

/* Takes over the events that only `more` knows. */
void tally_merge(Tally *tally, const Tally *more);
