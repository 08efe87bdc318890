#include "worker/sandbox/limits.h"

#include "core/amount.h"

#include <unistd.h>

#define GIB (1ULL << 30)

static const struct {
    const char *name;
    size_t offset;
    const AmountScale *scale;
} known[] = {
    { "build-time", offsetof(Limits, build_time), &in_seconds },
    { "run-time", offsetof(Limits, run_time), &in_seconds },
    { "read-time", offsetof(Limits, read_time), &in_seconds },
    { "memory", offsetof(Limits, memory), &in_bytes },
    { "processes", offsetof(Limits, processes), &in_pieces },
    { "disk", offsetof(Limits, disk), &in_bytes },
    { "output", offsetof(Limits, output), &in_bytes },
    { "cache", offsetof(Limits, cache), &in_bytes },
};

static bool read_setting(const char *setting, Limits *limits, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", known[i].name);
        if (g_strcmp0(parts[0], known[i].name) != 0)
            continue;

        guint64 *limit = (guint64 *)((char *)limits + known[i].offset);
        return (parts[1] && amount_parse(parts[1], known[i].scale, limit)) ||
               fail(error, ERROR_INVALID, "--limit %s: expected a value such as %s", setting,
                    known[i].scale->example);
    }
    return fail(error, ERROR_INVALID, "--limit %s: the limits are %s", setting, names->str);
}

bool limits_parse(GStrv settings, Limits *limits, GError **error)
{
    *limits = (Limits){
        .build_time = 3600,
        .run_time = 300,
        .read_time = 300,
        .memory = (guint64)sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE),
        .disk = 20 * GIB,
        .output = GIB,
        .processes = MAX(1024, 32 * g_get_num_processors()),
        .cache = 20 * GIB,
    };

    for (; settings && *settings; settings++)
        if (!read_setting(*settings, limits, error))
            return false;
    return true;
}
