#include "core/metric.h"

#include "core/event.h"

static const Metric metrics[] = {
    { METRIC_INSTRUCTIONS, "count", 0.2 },   { METRIC_WALL_TIME, "ns", 10 },
    { METRIC_CPU_TIME, "ns", 10 },           { METRIC_MAX_RSS, "bytes", 5 },
    { METRIC_HEAP_ALLOCATIONS, "count", 5 }, { METRIC_HEAP_BYTES, "bytes", 5 },
    { METRIC_CODE_SIZE, "bytes", 1 },        { METRIC_DATA_SIZE, "bytes", 1 },
    { METRIC_ESTIMATED_CYCLES, "count", 5 },
};

const Metric *metric_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
        if (g_ascii_strcasecmp(name, metrics[i].name) == 0)
            return &metrics[i];
    events_foreach(ALL_EVENTS, event)
        if (g_ascii_strcasecmp(name, event_metric(event)->name) == 0)
            return event_metric(event);
    return NULL;
}

char *metric_list_names(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", metrics[i].name);
    g_autofree char *events = events_list_names(ALL_EVENTS);
    g_string_append_printf(names, ", %s", events);
    return g_string_free(names, FALSE);
}
