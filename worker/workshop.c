#include "worker/workshop.h"

#include "core/digest.h"
#include "worker/cache.h"
#include "worker/files.h"

#include <errno.h>

void workshop_options_clear(WorkshopOptions *options)
{
    g_free(options->cache);
    g_free(options->engine);
    g_strfreev(options->mounts);
    g_strfreev(options->limits);
}

void workshop_add_options(GOptionContext *context, WorkshopOptions *options)
{
    const GOptionEntry entries[] = {
        { "cache", 0, 0, G_OPTION_ARG_FILENAME, &options->cache,
          "Keep builds and compiler caches here", "DIR" },
        { "engine", 0, 0, G_OPTION_ARG_STRING, &options->engine,
          "auto (the default), translator, perf or valgrind", "NAME" },
        { "mount", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->mounts,
          "Show this folder in the sandbox, with its bin/ in PATH", "DIR" },
        { "limit", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->limits,
          "Set build-time, run-time, memory, processes, disk, output or cache, as in memory=8G",
          "NAME=VALUE" },
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static bool open_cache(Workshop *workshop, const char *named, GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "tare", NULL);
    const char *folder = named ? named : usual;
    if (!files_make_folder(folder, error))
        return false;

    workshop->cache = realpath(folder, NULL);
    return workshop->cache || fail_errno(error, "opening %s", folder);
}

static char *resolve_mount(const Workshop *workshop, const char *named, GError **error)
{
    g_autofree char *mount = realpath(named, NULL);
    if (!mount || !g_file_test(mount, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_INVALID, "--mount %s: %s", named,
                         g_strerror(mount ? ENOTDIR : errno));

    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    if (home && files_is_within(home, mount))
        return fail_null(error, ERROR_INVALID,
                         "--mount %s would show your home to patches; name the toolchain's own "
                         "folder",
                         named);
    if (files_is_within(workshop->cache, mount) || files_is_within(mount, workshop->cache))
        return fail_null(error, ERROR_INVALID, "--mount %s would show tare's own data to patches",
                         named);
    return g_steal_pointer(&mount);
}

static bool resolve_mounts(Workshop *workshop, GStrv named, GError **error)
{
    guint count = named ? g_strv_length(named) : 0;
    GStrv mounts = workshop->sandbox.mounts = g_new0(char *, count + 1);

    for (guint i = 0; i < count; i++)
        if (!(mounts[i] = resolve_mount(workshop, named[i], error)))
            return false;
    return true;
}

Workshop *workshop_open(const WorkshopOptions *options, GError **error)
{
    g_autoptr(Workshop) workshop = g_new0(Workshop, 1);

    if (!limits_parse(options->limits, &workshop->sandbox.limits, error) ||
        !(workshop->engine = engine_find(options->engine, error)) ||
        !open_cache(workshop, options->cache, error) ||
        !resolve_mounts(workshop, options->mounts, error))
        return NULL;

    g_autoptr(CacheEntry) scratch = cache_scratch(workshop->cache, error);
    if (!scratch || !sandbox_probe(&workshop->sandbox, scratch->folder, error))
        return NULL;
    return g_steal_pointer(&workshop);
}

void workshop_free(Workshop *workshop)
{
    g_strfreev(workshop->sandbox.mounts);
    g_free(workshop->cache);
    g_free(workshop);
}

char *workshop_mirror_folder(const Workshop *workshop, const char *project)
{
    g_autofree char *name = digest_texts(project, NULL);
    return g_build_filename(workshop->cache, "mirrors", name, NULL);
}
