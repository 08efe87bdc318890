#include "worker/sandbox/world.h"

#include "core/embed.h"
#include "worker/files.h"
#include "worker/sandbox/account.h"
#include "worker/sandbox/image.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <glob.h>
#include <string.h>

#define RUNNER_INSIDE "/run/tare/runner"
#define PROGRAM_INSIDE "/run/tare/program"
#define CCACHE_INSIDE "/run/tare/ccache"
#define TOOLS_INSIDE "/run/tare/tools"
#define RUSTC_INSIDE "/run/tare/cached-rustc"

EMBED(cached_rustc, "worker/sandbox/cached-rustc");

static const char *const system_folders[] = { "/usr",   "/bin",   "/sbin",  "/lib",
                                              "/lib32", "/lib64", "/libx32" };

/* What toolchains and runtimes need of /etc. The rest of it is the machine's own business. */
#define SYSTEM_SETTINGS                                                                 \
    "/etc/{alternatives,ld.so.cache,ld.so.conf,ld.so.conf.d,os-release,debian_version," \
    "java-*,python3*,perl,R,ocamlfind.conf,fpc*.cfg,fonts,protocols,services,ssl/openssl.cnf}"

/* What the fetch step needs besides. */
#define NAME_SETTINGS "/etc/{resolv.conf,hosts}"
#define CERTIFICATES "/etc/{ssl/certs,ssl/cert.pem,pki/tls/certs,pki/ca-trust,ca-certificates}"

static const char *const variables[][2] = {
    { "HOME", "/tare/home" },
    { "USER", "tare" },
    { "LOGNAME", "tare" },
    { "LANG", "C.UTF-8" },
    { "TZ", "UTC0" },
    { "SOURCE_DATE_EPOCH", G_STRINGIFY(SOURCE_TIME) },
    { "CCACHE_CONFIGPATH", CCACHE_INSIDE "/ccache.conf" },
};

static const char *const identity_files[][2] = {
    { "/etc/passwd", "tare:x:1000:1000::/tare/home:/bin/sh\n" },
    { "/etc/group", "tare:x:1000:\n" },
    { "/etc/hosts", "127.0.0.1 localhost tare\n::1 localhost\n" },
};

G_GNUC_NULL_TERMINATED static void add(World *world, ...)
{
    va_list arguments;
    va_start(arguments, world);
    for (const char *argument; (argument = va_arg(arguments, const char *));)
        g_ptr_array_add(world->arguments, g_strdup(argument));
    va_end(arguments);
}

static void add_number(World *world, guint64 number)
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
    add(world, option, NULL);
    add_folder(world, folder, NULL);
    add(world, inside, NULL);
}

static void add_file(World *world, const char *inside, const char *start, const char *end)
{
    int file = memory_file_new(start, end ? end : strchr(start, '\0'),
                               world->error ? NULL : &world->error);
    if (file < 0)
        return;

    g_array_append_val(world->descriptors, file);
    add(world, "--perms", "0555", "--file", NULL);
    add_number(world, file);
    add(world, inside, NULL);
}

static void add_matches(World *world, const char *pattern)
{
    glob_t matches = { 0 };
    glob(pattern, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        add(world, "--ro-bind-try", matches.gl_pathv[i], matches.gl_pathv[i], NULL);
    globfree(&matches);
}

static void add_host(World *world)
{
    for (size_t i = 0; i < G_N_ELEMENTS(system_folders); i++) {
        g_autofree char *target = g_file_read_link(system_folders[i], NULL);
        add(world, target ? "--symlink" : "--ro-bind-try", target ? target : system_folders[i],
            system_folders[i], NULL);
    }
    add_matches(world, SYSTEM_SETTINGS);
}

static void add_image(World *world, const Sandbox *sandbox)
{
    g_autofree char *staged = account_stage(world->staged, sandbox->root);
    g_auto(GStrv) paths = image_list_paths(sandbox->root, sandbox->mounts);

    for (GStrv path = paths; *path; path++) {
        g_autofree char *real = g_strconcat(sandbox->root, *path, NULL);
        g_autofree char *target = g_file_read_link(real, NULL);
        g_autofree char *source = g_strconcat(staged, *path, NULL);
        add(world, target ? "--symlink" : "--ro-bind", target ? target : source, *path, NULL);
    }

    Dl_info decoder;
    if (dladdr(ZydisGetVersion, &decoder))
        add(world, "--ro-bind", decoder.dli_fname, ZYDIS_IN_IMAGE, NULL);
}

static void add_system(World *world, const Session *session)
{
    const Sandbox *sandbox = session->sandbox;
    if (sandbox->root)
        add_image(world, sandbox);
    else
        add_host(world);

    for (size_t i = 0; i < G_N_ELEMENTS(identity_files); i++)
        add_file(world, identity_files[i][0], identity_files[i][1], NULL);

    if (session->is_fetch) {
        add(world, "--share-net", NULL);
        add_matches(world, NAME_SETTINGS);
        if (!sandbox->root)
            add_matches(world, CERTIFICATES);
    }

    add(world, "--proc", "/proc", "--dev", "/dev", "--size", NULL);
    add_number(world, sandbox->limits.memory);
    add(world, "--tmpfs", SHARED_MEMORY_FOLDER, "--symlink", SCRATCH_FOLDER, "/var/tmp", NULL);
}

/* An overlay's two folders must be on one mount, so they are staged as one. */
static void add_overlay(World *world, const char *layer, const char *name)
{
    g_autofree char *staged = account_stage(world->staged, layer);
    g_autofree char *upper = g_build_filename(staged, name, NULL);
    g_autofree char *work = g_build_filename(staged, "work", name, NULL);
    add(world, "--overlay", upper, work, NULL);
}

static void add_layers(World *world, const Session *session, const char *name, const char *inside)
{
    for (guint i = 0; i < session->stack.count; i++) {
        add(world, "--overlay-src", NULL);
        add_folder(world, session->stack.layers[i], name);
    }

    if (!session->writes_to) {
        add(world, "--tmp-overlay", NULL);
    } else if (session->stack.count == 0) {
        add(world, "--bind", NULL);
        add_folder(world, session->writes_to, name);
    } else {
        add_overlay(world, session->writes_to, name);
    }
    add(world, inside, NULL);
}

/* Direct mode is off because it misses a new header that hides an older one, and would then give
 * the base's object for the head's source. */
static char *configure_ccache(const CompilerCache *cache)
{
    if (!cache || !cache->shared || !cache->serves_c)
        return g_strdup("disable = true\n");

    return g_strdup_printf("cache_dir = %s\n"
                           "remote_storage = file:" CCACHE_INSIDE "/shared|%s\n"
                           "remote_only = %s\n"
                           "namespace = %s\n"
                           "temporary_dir = " SHARED_MEMORY_FOLDER "/ccache\n"
                           "direct_mode = false\n"
                           "stats = false\n",
                           cache->layer ? CCACHE_INSIDE "/layer" : SHARED_MEMORY_FOLDER "/ccache",
                           cache->layer ? "read-only" : "update-mtime=true",
                           cache->layer ? "false" : "true", cache->name_space);
}

static void add_compiler_cache(World *world, const CompilerCache *cache)
{
    g_autofree char *configuration = configure_ccache(cache);
    add_file(world, CCACHE_INSIDE "/ccache.conf", configuration, NULL);

    if (cache)
        add_file(world, RUSTC_INSIDE, cached_rustc, cached_rustc_end);
    if (!cache || !cache->shared)
        return;

    add(world, cache->layer ? "--ro-bind" : "--bind", NULL);
    add_folder(world, cache->shared, "ccache");
    add(world, CCACHE_INSIDE "/shared", cache->layer ? "--overlay-src" : "--bind", NULL);
    add_folder(world, cache->shared, "tools");

    /* Go and rustc know of one folder only, so for them the layer lies over the shared one. */
    if (cache->layer) {
        add_overlay(world, cache->layer, "tools");
        add(world, TOOLS_INSIDE, "--bind", NULL);
        add_folder(world, cache->layer, "ccache");
    }
    add(world, cache->layer ? CCACHE_INSIDE "/layer" : TOOLS_INSIDE, NULL);
}

/* What a build leaves behind must be the same with a cache and without. Go's index of packages goes
 * by file times, so it would miss an edit that keeps a file's size. */
static void add_cache_variables(World *world, const CompilerCache *cache)
{
    add(world, "--setenv", "RUSTC_WRAPPER", RUSTC_INSIDE, "--setenv", "GODEBUG", "goindex=0", NULL);

    g_autofree char *rust = g_strconcat(TOOLS_INSIDE "/rust-", cache->name_space, NULL);
    g_autofree char *go = g_strconcat(TOOLS_INSIDE "/go-", cache->name_space, NULL);
    if (cache->shared)
        add(world, "--setenv", "TARE_RUST_CACHE", rust, NULL);
    if (!cache->leaves_go_at_home)
        add(world, "--setenv", "GOCACHE", cache->serves_go ? go : SHARED_MEMORY_FOLDER "/go", NULL);
}

/* The operator's PATH stands for the system's part of it. */
static void add_named_variables(World *world, GStrv named)
{
    for (; named && *named; named++) {
        g_auto(GStrv) parts = g_strsplit(*named, "=", 2);
        if (!g_str_equal(parts[0], "PATH"))
            add(world, "--setenv", parts[0], parts[1], NULL);
    }
}

/* Behind a proxy that signs for every host, these name the file that makes it trusted. */
static void add_certificates(World *world)
{
    static const char *const names[] = {
        "SSL_CERT_FILE", "CURL_CA_BUNDLE",      "GIT_SSL_CAINFO",     "CARGO_HTTP_CAINFO",
        "PIP_CERT",      "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text = NULL, *inside = g_strconcat("/run/tare/", names[i], NULL);
        if (g_getenv(names[i]) && g_file_get_contents(g_getenv(names[i]), &text, NULL, NULL)) {
            add_file(world, inside, text, NULL);
            add(world, "--setenv", names[i], inside, NULL);
        }
    }
}

static void add_variables(World *world, const Session *session)
{
    add(world, "--clearenv", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        add(world, "--setenv", variables[i][0], variables[i][1], NULL);

    g_autoptr(GString) path = g_string_new(NULL);
    for (GStrv mount = session->sandbox->mounts; *mount; mount++)
        g_string_append_printf(path, "%s/bin:", *mount);
    if (session->compiler_cache)
        g_string_append(path, "/usr/lib/ccache:");
    const char *named_path = g_environ_getenv(session->sandbox->variables, "PATH");
    g_string_append(path, named_path ? named_path : "/usr/local/bin:/usr/bin:/bin");
    add(world, "--setenv", "PATH", path->str, NULL);

    if (session->has_timers)
        add(world, "--setenv", "TARE_TIMERS", FOLDER_INSIDE "/" TIMERS_FILE, NULL);
    if (session->compiler_cache) {
        add(world, "--setenv", "TARE_JOBS", NULL);
        add_number(world, g_get_num_processors());
        add_cache_variables(world, session->compiler_cache);
    }

    add_named_variables(world, session->sandbox->variables);
    if (session->is_fetch) {
        add_certificates(world);
        add_named_variables(world, session->sandbox->fetch_variables);
    }
}

static void add_command(World *world, const Launch *launch, const Orders *orders)
{
    add_file(world, RUNNER_INSIDE, runner_program.start, runner_program.end);
    if (launch->program)
        add_file(world, PROGRAM_INSIDE, launch->program->start, launch->program->end);

    add(world, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", CHECKOUT_INSIDE, NULL);
    add(world, "--", RUNNER_INSIDE, NULL);
    add_number(world, orders->descriptor);

    add(world, launch->program ? PROGRAM_INSIDE : launch->arguments[0], NULL);
    for (const char *const *argument = launch->arguments + 1; *argument; argument++)
        add(world, *argument, NULL);
}

World *world_new(const Session *session, const Launch *launch, const Orders *orders, GError **error)
{
    g_autoptr(World) world = g_new(World, 1);
    *world = (World){
        .arguments = g_ptr_array_new_null_terminated(200, g_free, TRUE),
        .descriptors = g_array_new(FALSE, FALSE, sizeof(int)),
        .staged = g_ptr_array_new_with_free_func(g_free),
    };

    add(world, "bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000",
        "--gid", "1000", "--hostname", "tare", "--new-session", "--die-with-parent", "--as-pid-1",
        NULL);
    add_system(world, session);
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

bool world_shows(const Sandbox *sandbox, const char *path)
{
    for (size_t i = 0; !sandbox->root && i < G_N_ELEMENTS(system_folders); i++)
        if (files_is_within(path, system_folders[i]))
            return true;
    for (GStrv mount = sandbox->mounts; *mount; mount++)
        if (files_is_within(path, *mount))
            return true;
    return false;
}
