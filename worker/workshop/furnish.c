#include "worker/workshop/furnish.h"

#include "worker/disk/files.h"
#include "worker/sandbox/world.h"

#include <errno.h>
#include <string.h>

/* How this machine reaches registries, which the fetch step must know too. */
static const char *const inherited_by_fetch[] = {
    "http_proxy",    "https_proxy",         "no_proxy",
    "HTTP_PROXY",    "HTTPS_PROXY",         "NO_PROXY",
    "GOPROXY",       "GOPRIVATE",           "GONOSUMDB",
    "GOSUMDB",       "npm_config_registry", "NPM_CONFIG_REGISTRY",
    "PIP_INDEX_URL",
};

static char *resolve_folder(const Workshop *workshop, const char *option, const char *named,
                            GError **error)
{
    g_autofree char *folder = realpath(named, NULL);
    if (!folder || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_INVALID, "%s %s: %s", option, named,
                         g_strerror(folder ? ENOTDIR : errno));

    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    if (home && files_is_within(home, folder))
        return fail_null(error, ERROR_INVALID,
                         "%s %s would show your home to patches; name the toolchain's own folder",
                         option, named);
    if (files_is_within(workshop->cache, folder) || files_is_within(folder, workshop->cache))
        return fail_null(error, ERROR_INVALID, "%s %s would show tare's own data to patches",
                         option, named);
    return g_steal_pointer(&folder);
}

static bool add_mounts(Workshop *workshop, GStrv named, GError **error)
{
    guint count = named ? g_strv_length(named) : 0;
    GStrv mounts = workshop->sandbox.mounts = g_new0(char *, count + 1);

    for (guint i = 0; i < count; i++)
        if (!(mounts[i] = resolve_folder(workshop, "--mount", named[i], error)))
            return false;
    return true;
}

static bool add_root(Workshop *workshop, const char *named, GError **error)
{
    if (!(workshop->sandbox.root = resolve_folder(workshop, "--root", named, error)))
        return false;

    g_auto(Descriptor) shell = files_open_within(workshop->sandbox.root, "/bin/sh");
    return shell >= 0 || fail(error, ERROR_INVALID,
                              "--root %s has no /bin/sh; name the folder that holds the image's "
                              "bin and usr, as 'docker export' gives them",
                              named);
}

/* The value may be a secret, so no message repeats it. */
static bool add_variable(GStrv *variables, const char *option, const char *setting, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*(=|$)", setting, G_REGEX_RAW, 0))
        return fail(error, ERROR_INVALID, "%s takes NAME=VALUE, or NAME for tare's own value",
                    option);

    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    const char *value = parts[1] ? parts[1] : g_getenv(parts[0]);
    if (!value)
        return fail(error, ERROR_INVALID, "%s %s: that variable is not set", option, parts[0]);

    *variables = g_environ_setenv(*variables, parts[0], value, TRUE);
    return true;
}

static bool add_variables(GStrv *variables, const char *option, GStrv named, GError **error)
{
    for (; named && *named; named++)
        if (!add_variable(variables, option, *named, error))
            return false;
    return true;
}

bool furnish_sandbox(Workshop *workshop, const WorkshopOptions *options, GError **error)
{
    Sandbox *sandbox = &workshop->sandbox;
    if (!add_mounts(workshop, options->mounts, error) ||
        (options->root && !add_root(workshop, options->root, error)) ||
        !add_variables(&sandbox->variables, "--env", options->variables, error))
        return false;

    const char *shown = world_folder_of(sandbox, workshop->cache);
    if (shown)
        return fail(error, ERROR_INVALID,
                    "the cache is under %s, which patches can read; name another with --cache",
                    shown);

    for (size_t i = 0; i < G_N_ELEMENTS(inherited_by_fetch); i++)
        if (!g_environ_getenv(sandbox->variables, inherited_by_fetch[i]))
            add_variable(&sandbox->fetch_variables, "", inherited_by_fetch[i], NULL);
    return add_variables(&sandbox->fetch_variables, "--fetch-env", options->fetch_variables, error);
}
