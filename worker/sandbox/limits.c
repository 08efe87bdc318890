#include "worker/sandbox/limits.h"

#include <string.h>
#include <unistd.h>

#define GIB (1ULL << 30)

typedef struct {
    const char *suffixes;
    guint64 factors[4];
    const char *example;
} Scale;

static const Scale time_scale = { "smh", { 1, 60, 3600 }, "90s or 20m" };
static const Scale size_scale = { "kmgt", { 1 << 10, 1 << 20, GIB, GIB << 10 }, "512M or 8G" };
static const Scale count_scale = { "", { 0 }, "500" };

static const struct {
    const char *name;
    size_t offset;
    const Scale *scale;
} known[] = {
    { "build-time", offsetof(Limits, build_time), &time_scale },
    { "run-time", offsetof(Limits, run_time), &time_scale },
    { "memory", offsetof(Limits, memory), &size_scale },
    { "processes", offsetof(Limits, processes), &count_scale },
    { "disk", offsetof(Limits, disk), &size_scale },
    { "output", offsetof(Limits, output), &size_scale },
    { "cache", offsetof(Limits, cache), &size_scale },
};

static bool read_amount(const char *text, const Scale *scale, guint64 *amount)
{
    char *rest;
    *amount = g_ascii_strtoull(text, &rest, 10);
    if (!g_ascii_isdigit(*text) || *amount == 0 || *amount > G_MAXINT64)
        return false;
    if (!*rest)
        return true;

    const char *suffix = strchr(scale->suffixes, g_ascii_tolower(*rest));
    return suffix && !rest[1] &&
           g_uint64_checked_mul(amount, *amount, scale->factors[suffix - scale->suffixes]);
}

static bool read_setting(const char *setting, Limits *limits, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", known[i].name);
        if (g_strcmp0(parts[0], known[i].name) != 0)
            continue;

        guint64 *limit = (guint64 *)((char *)limits + known[i].offset);
        return (parts[1] && read_amount(parts[1], known[i].scale, limit)) ||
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
