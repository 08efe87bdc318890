#include "worker/sandbox/world.h"

#include "core/embed.h"
#include "worker/disk/files.h"
#include "worker/sandbox/account.h"

#include <string.h>

#define RUNNER_INSIDE "/run/tare/runner"
#define PROGRAM_INSIDE "/run/tare/program"
#define CCACHE_INSIDE "/run/tare/ccache"
#define TOOLS_INSIDE "/run/tare/tools"
#define VET_INSIDE "/run/tare/vet"
#define RUSTC_INSIDE "/run/tare/cached-rustc"

EMBED(vet_image, BUILD_FOLDER "/programs/tare-vet");
EMBED(cached_rustc, "worker/sandbox/cached-rustc");

static const char *const variables[][2] = {
    { "HOME", "/tare/home" },
    { "USER", "tare" },
    { "LOGNAME", "tare" },
    { "LANG", "C.UTF-8" },
    { "TZ", "UTC0" },
    { "SOURCE_DATE_EPOCH", G_STRINGIFY(SOURCE_TIME) },
    { "CCACHE_CONFIGPATH", CCACHE_INSIDE "/ccache.conf" },
};

void world_add(World *world, ...)
{
    va_list arguments;
    va_start(arguments, world);
    for (const char *argument; (argument = va_arg(arguments, const char *));)
        g_ptr_array_add(world->arguments, g_strdup(argument));
    va_end(arguments);
}

void world_add_number(World *world, guint64 number)
{
    g_ptr_array_add(world->arguments, g_strdup_printf("%" G_GUINT64_FORMAT, number));
}

/* Adds the path by which bubblewrap reaches a folder of ours. `name` may be NULL. */
static void add_folder(World *world, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(world->arguments, account_stage(world->staged, path));
}

static void bind_folder(World *world, const char *option, const char *folder, const char *inside)
{
    world_add(world, option, NULL);
    add_folder(world, folder, NULL);
    world_add(world, inside, NULL);
}

void world_add_open_file(World *world, const char *inside, int file)
{
    g_array_append_val(world->descriptors, file);
    world_add(world, "--perms", "0555", "--file", NULL);
    world_add_number(world, file);
    world_add(world, inside, NULL);
}

void world_add_file(World *world, const char *inside, const char *start, const char *end)
{
    int file = memory_file_new(start, end ? end : strchr(start, '\0'),
                               world->error ? NULL : &world->error);
    if (file >= 0)
        world_add_open_file(world, inside, file);
}

/* An overlay's two folders must be on one mount, so they are staged as one. */
static void add_overlay(World *world, const char *layer, const char *name)
{
    g_autofree char *staged = account_stage(world->staged, layer);
    g_autofree char *upper = g_build_filename(staged, name, NULL);
    g_autofree char *work = g_build_filename(staged, "work", name, NULL);
    world_add(world, "--overlay", upper, work, NULL);
}

static void add_layers(World *world, const Session *session, const char *name, const char *inside)
{
    for (guint i = 0; i < session->stack.count; i++) {
        world_add(world, "--overlay-src", NULL);
        add_folder(world, session->stack.layers[i], name);
    }

    if (!session->writes_to) {
        world_add(world, "--tmp-overlay", NULL);
    } else if (session->stack.count == 0) {
        world_add(world, "--bind", NULL);
        add_folder(world, session->writes_to, name);
    } else {
        add_overlay(world, session->writes_to, name);
    }
    world_add(world, inside, NULL);
}

/* Direct mode is off because it misses a new header that hides an older one, and would then give
 * the base's object for the head's source. The vet's memos stand in for it. */
static char *configure_ccache(const CompilerCache *cache)
{
    if (!cache || !cache->shared)
        return g_strdup("disable = true\n");

    return g_strdup_printf("cache_dir = %s\n"
                           "remote_storage = file:" CCACHE_INSIDE "/shared|%s\n"
                           "remote_only = %s\n"
                           "namespace = %s\n"
                           "temporary_dir = " PASSING_FOLDER "/ccache\n"
                           "compiler_check = " VET_INSIDE " --compiler %%compiler%%\n"
                           "prefix_command_cpp = " VET_INSIDE " " TOOLS_INSIDE "/memos-%s\n"
                           "direct_mode = false\n"
                           "stats = false\n",
                           cache->layer ? CCACHE_INSIDE "/layer" : PASSING_FOLDER "/ccache",
                           cache->layer ? "read-only" : "update-mtime=true",
                           cache->layer ? "false" : "true", cache->name_space, cache->name_space);
}

static void add_compiler_cache(World *world, const CompilerCache *cache)
{
    g_autofree char *configuration = configure_ccache(cache);
    world_add_file(world, CCACHE_INSIDE "/ccache.conf", configuration, NULL);

    if (cache)
        world_add_file(world, RUSTC_INSIDE, cached_rustc, cached_rustc_end);
    if (!cache || !cache->shared)
        return;

    world_add_file(world, VET_INSIDE, vet_image, vet_image_end);
    world_add(world, cache->layer ? "--ro-bind" : "--bind", NULL);
    add_folder(world, cache->shared, "ccache");
    world_add(world, CCACHE_INSIDE "/shared", cache->layer ? "--overlay-src" : "--bind", NULL);
    add_folder(world, cache->shared, "tools");

    /* Go and rustc know of one folder only, so for them the layer lies over the shared one. */
    if (cache->layer) {
        add_overlay(world, cache->layer, "tools");
        world_add(world, TOOLS_INSIDE, "--bind", NULL);
        add_folder(world, cache->layer, "ccache");
    }
    world_add(world, cache->layer ? CCACHE_INSIDE "/layer" : TOOLS_INSIDE, NULL);
}

/* What a build leaves behind must be the same with a cache and without. Go's index of packages goes
 * by file times, so it would miss an edit that keeps a file's size. */
static void add_cache_variables(World *world, const CompilerCache *cache)
{
    world_add(world, "--setenv", "RUSTC_WRAPPER", RUSTC_INSIDE, "--setenv", "GODEBUG", "goindex=0",
              NULL);

    g_autofree char *rust = g_strconcat(TOOLS_INSIDE "/rust-", cache->name_space, NULL);
    g_autofree char *go = g_strconcat(TOOLS_INSIDE "/" GO_CACHE_PREFIX, cache->name_space, NULL);
    if (cache->shared)
        world_add(world, "--setenv", "TARE_RUST_CACHE", rust, NULL);
    if (!cache->leaves_go_at_home)
        world_add(world, "--setenv", "GOCACHE", cache->serves_go ? go : PASSING_FOLDER "/go", NULL);
}

/* They may be secrets, and any user can read a command line. The operator's PATH stands for the
 * system's part of it. */
static void add_named_variables(World *world, GStrv named)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (; named && *named; named++) {
        g_auto(GStrv) parts = g_strsplit(*named, "=", 2);
        if (!g_str_equal(parts[0], "PATH"))
            g_string_append_printf(arguments, "--setenv%c%s%c%s%c", 0, parts[0], 0, parts[1], 0);
    }

    int file = arguments->len == 0
                   ? -1
                   : memory_file_new(arguments->str, arguments->str + arguments->len,
                                     world->error ? NULL : &world->error);
    if (file >= 0) {
        g_array_append_val(world->descriptors, file);
        world_add(world, "--args", NULL);
        world_add_number(world, file);
    }
}

static void add_variables(World *world, const Session *session)
{
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        world_add(world, "--setenv", variables[i][0], variables[i][1], NULL);

    g_autoptr(GString) path = g_string_new(NULL);
    for (GStrv mount = session->sandbox->mounts; *mount; mount++)
        g_string_append_printf(path, "%s/bin:", *mount);
    if (session->compiler_cache)
        g_string_append(path, "/usr/lib/ccache:");
    const char *named_path = g_environ_getenv(session->sandbox->variables, "PATH");
    g_string_append(path, named_path ? named_path : "/usr/local/bin:/usr/bin:/bin");
    world_add(world, "--setenv", "PATH", path->str, NULL);

    if (session->has_timers)
        world_add(world, "--setenv", "TARE_TIMERS", FOLDER_INSIDE "/" TIMERS_FILE, NULL);
    if (session->is_counted)
        world_add(world, "--setenv", "OMP_WAIT_POLICY", "PASSIVE", "--setenv",
                  "OPENBLAS_THREAD_TIMEOUT", "4", NULL);
    if (session->compiler_cache) {
        world_add(world, "--setenv", "TARE_JOBS", NULL);
        world_add_number(world, g_get_num_processors());
        add_cache_variables(world, session->compiler_cache);
    }

    add_named_variables(world, session->sandbox->variables);
    if (session->is_fetch)
        add_named_variables(world, session->sandbox->fetch_variables);
}

static void add_command(World *world, const Launch *launch, const Orders *orders)
{
    world_add_file(world, RUNNER_INSIDE, runner_program.start, runner_program.end);
    if (launch->program)
        world_add_file(world, PROGRAM_INSIDE, launch->program->start, launch->program->end);

    world_add(world, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", CHECKOUT_INSIDE, NULL);
    world_add(world, "--", RUNNER_INSIDE, NULL);
    world_add_number(world, orders->descriptor);

    world_add(world, launch->program ? PROGRAM_INSIDE : launch->arguments[0], NULL);
    for (const char *const *argument = launch->arguments + 1; *argument; argument++)
        world_add(world, *argument, NULL);
}

World *world_new(const Session *session, const Launch *launch, const Orders *orders, GError **error)
{
    g_autoptr(World) world = g_new(World, 1);
    *world = (World){
        .arguments = g_ptr_array_new_null_terminated(200, g_free, TRUE),
        .descriptors = g_array_new(FALSE, FALSE, sizeof(int)),
        .staged = g_ptr_array_new_with_free_func(g_free),
    };

    world_add(world, "bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--uid",
              "1000", "--gid", "1000", "--hostname", "tare", "--new-session", "--die-with-parent",
              "--as-pid-1", "--clearenv", NULL);
    world_add_system(world, session);
    add_layers(world, session, "tare", "/tare");
    add_layers(world, session, "tmp", SCRATCH_FOLDER);
    for (GStrv mount = session->sandbox->mounts; *mount; mount++)
        bind_folder(world, "--ro-bind", *mount, *mount);
    bind_folder(world, "--bind", session->launcher.folder, FOLDER_INSIDE);

    add_compiler_cache(world, session->compiler_cache);
    add_variables(world, session);
    add_command(world, launch, orders);

    if (!world->error)
        return g_steal_pointer(&world);
    g_propagate_error(error, world->error);
    return NULL;
}

void world_free(World *world)
{
    for (guint i = 0; i < world->descriptors->len; i++)
        close(g_array_index(world->descriptors, int, i));

    g_ptr_array_unref(world->arguments);
    g_array_unref(world->descriptors);
    g_ptr_array_unref(world->staged);
    g_free(world);
}
