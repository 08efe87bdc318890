#include "worker/workshop/workshop.h"

#include "core/digest.h"
#include "worker/disk/cache.h"
#include "worker/disk/files.h"
#include "worker/workshop/furnish.h"

void workshop_options_clear(WorkshopOptions *options)
{
    g_free(options->cache);
    g_free(options->engine);
    g_strfreev(options->mounts);
    g_free(options->root);
    g_strfreev(options->variables);
    g_strfreev(options->fetch_variables);
    g_strfreev(options->allowed_submodules);
    g_strfreev(options->limits);
}

void workshop_add_options(GOptionContext *context, WorkshopOptions *options)
{
    const GOptionEntry entries[] = {
        { "cache", 0, 0, G_OPTION_ARG_FILENAME, &options->cache,
          "Keep builds here (default: $XDG_CACHE_HOME/tare, or in a server's folder)", "DIR" },
        { "engine", 0, 0, G_OPTION_ARG_STRING, &options->engine,
          "auto, translator, perf or valgrind (default: auto)", "NAME" },
        { "mount", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->mounts,
          "Show this folder in the sandbox, with its bin/ in PATH; repeatable", "DIR" },
        { "root", 0, 0, G_OPTION_ARG_FILENAME, &options->root,
          "Show this unpacked image in the sandbox, instead of this machine's system", "DIR" },
        { "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->variables,
          "Set a variable for every command; a patch can read it; repeatable", "NAME=VALUE" },
        { "fetch-env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->fetch_variables,
          "Set a variable for the fetch step alone; repeatable", "NAME=VALUE" },
        { "allow-submodule", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->allowed_submodules,
          "Fetch a patch's new submodules from under this address; repeatable", "URL" },
        { "limit", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->limits,
          "Set build-time, run-time, read-time, memory, processes, disk, output or cache, as in "
          "memory=8G; repeatable",
          "NAME=VALUE" },
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

Room workshop_make_room(const Workshop *workshop)
{
    if (room_in(workshop->cache) != ROOM_AMPLE)
        cache_trim(workshop->cache, workshop->sandbox.limits.cache);
    return room_in(workshop->cache);
}

bool workshop_clear_after(const Workshop *workshop, const GError *error)
{
    if (!room_is_cause(error))
        return false;

    cache_trim(workshop->cache, 0);
    return room_in(workshop->cache) != ROOM_NONE;
}

static bool open_cache(Workshop *workshop, const char *named, GError **error)
{
    g_autofree char *usual = cache_usual_folder();
    const char *folder = named ? named : usual;
    if (!files_make_folder(folder, error))
        return false;

    workshop->cache = realpath(folder, NULL);
    if (!workshop->cache)
        return fail_errno(error, "opening %s", folder);
    if (workshop_make_room(workshop) != ROOM_NONE)
        return true;

    room_fail(error);
    g_prefix_error(error, "cannot use %s: ", folder);
    return false;
}

Workshop *workshop_open(const WorkshopOptions *options, GError **error)
{
    g_autoptr(Workshop) workshop = g_new0(Workshop, 1);

    if (!limits_parse(options->limits, &workshop->sandbox.limits, error) ||
        !(workshop->engine = engine_find(options->engine, error)) ||
        !open_cache(workshop, options->cache, error) || !furnish_sandbox(workshop, options, error))
        return NULL;
    workshop->allowed_submodules = g_strdupv(options->allowed_submodules);

    g_autoptr(CacheEntry) scratch = cache_scratch(workshop->cache, error);
    if (!scratch || !sandbox_probe(&workshop->sandbox, scratch->folder, error))
        return NULL;
    return g_steal_pointer(&workshop);
}

void workshop_free(Workshop *workshop)
{
    g_strfreev(workshop->sandbox.mounts);
    g_free(workshop->sandbox.root);
    g_strfreev(workshop->sandbox.variables);
    g_strfreev(workshop->sandbox.fetch_variables);
    g_strfreev(workshop->allowed_submodules);
    g_free(workshop->cache);
    g_free(workshop);
}

char *workshop_mirror_folder(const Workshop *workshop, const char *project)
{
    g_autofree char *name = digest_texts(project, NULL);
    return g_build_filename(workshop->cache, "mirrors", name, NULL);
}

char *workshop_submodule_folder(const Workshop *workshop, const char *project)
{
    g_autofree char *mirror = workshop_mirror_folder(workshop, project);
    return g_strconcat(mirror, ".submodules", NULL);
}
