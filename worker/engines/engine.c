#include "worker/engines/engine.h"

#include <stdio.h>
#include <string.h>

extern const Engine translator_engine, perf_engine, valgrind_engine;

/* The best first. */
static const Engine *const engines[] = {
#ifdef __x86_64__
    &translator_engine,
#endif
    &perf_engine,
    &valgrind_engine,
};

static const Engine *find_best(GError **error)
{
    g_autoptr(GString) causes = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        g_autoptr(GError) cause = NULL;
        if (engines[i]->probe(&cause))
            return engines[i];
        g_string_append_printf(causes, "\n  %s: %s", engines[i]->name, cause->message);
    }
    return fail_null(error, ERROR_UNAVAILABLE, "no engine can count on this machine:%s",
                     causes->str);
}

const Engine *engine_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        if (g_str_equal(name, engines[i]->name))
            return engines[i];
    return NULL;
}

const Engine *engine_find(const char *name, GError **error)
{
    if (!name || g_str_equal(name, "auto"))
        return find_best(error);

    const Engine *engine = engine_named(name);
    if (engine)
        return engine->probe(error) ? engine : NULL;

    g_autoptr(GString) names = g_string_new("auto");
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        g_string_append_printf(names, ", %s", engines[i]->name);
    return fail_null(error, ERROR_INVALID, "unknown engine '%s'; choose from %s", name, names->str);
}

char *engine_describe_cpu(void)
{
    static const char *const labels[] = { "vendor_id", "cpu family", "model",    "flags",
                                          "Features",  "CPU impl",   "CPU part", "isa" };

    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &text, NULL, NULL))
        return g_strdup(g_get_host_name());

    GString *description = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line && **line; line++)
        for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
            if (g_str_has_prefix(*line, labels[i]))
                g_string_append_printf(description, "%s\n", *line);
    return g_string_free(description, FALSE);
}

bool count_is_refused(const Count *count)
{
    return count->refusal && !count->ending.was_stopped;
}

void count_clear(Count *count)
{
    ending_clear(&count->ending);
    g_clear_pointer(&count->refusal, g_free);
    g_clear_pointer(&count->profile, g_bytes_unref);
}
