/* world_system.c - the system that a command sees: this machine's, or an image's. */
#include "worker/disk/files.h"
#include "worker/sandbox/account.h"
#include "worker/sandbox/image.h"
#include "worker/sandbox/world.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>

#define SMALL_FILE (128 << 10)

static const char *const system_folders[] = { "/usr",   "/bin",   "/sbin",  "/lib",
                                              "/lib32", "/lib64", "/libx32" };

/* What toolchains and runtimes need of /etc. The rest of it is the machine's own business. */
#define SYSTEM_SETTINGS                                                                 \
    "/etc/{alternatives,ld.so.cache,ld.so.conf,ld.so.conf.d,os-release,debian_version," \
    "java-*,python3*,perl,R,ocamlfind.conf,fpc*.cfg,fonts,protocols,services,ssl/openssl.cnf}"

/* What the fetch step needs besides. */
#define NAME_SETTINGS "/etc/{resolv.conf,hosts}"
#define CERTIFICATES "/etc/{ssl/certs,ssl/cert.pem,pki/tls/certs,pki/ca-trust,ca-certificates}"

static const char *const identity_files[][2] = {
    { "/etc/passwd", "tare:x:1000:1000::/tare/home:/bin/sh\n" },
    { "/etc/group", "tare:x:1000:\n" },
    { "/etc/hosts", "127.0.0.1 localhost tare\n::1 localhost\n" },
};

/* A small file is copied in a tenth of the time that bubblewrap takes to bind it. */
static void add_setting(World *world, const char *path)
{
    struct stat status;
    bool is_small = stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                    status.st_mode & S_IROTH && status.st_size < SMALL_FILE;
    int file = is_small ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (file >= 0)
        world_add_open_file(world, path, file);
    else
        world_add(world, "--ro-bind-try", path, path, NULL);
}

static void add_matches(World *world, const char *pattern)
{
    glob_t matches = { 0 };
    glob(pattern, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        add_setting(world, matches.gl_pathv[i]);
    globfree(&matches);
}

static void add_host(World *world)
{
    for (size_t i = 0; i < G_N_ELEMENTS(system_folders); i++) {
        g_autofree char *target = g_file_read_link(system_folders[i], NULL);
        world_add(world, target ? "--symlink" : "--ro-bind-try",
                  target ? target : system_folders[i], system_folders[i], NULL);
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
        world_add(world, target ? "--symlink" : "--ro-bind", target ? target : source, *path, NULL);
    }

    Dl_info decoder;
    if (dladdr(ZydisGetVersion, &decoder))
        world_add(world, "--ro-bind", decoder.dli_fname, ZYDIS_IN_IMAGE, NULL);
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
            world_add_file(world, inside, text, NULL);
            world_add(world, "--setenv", names[i], inside, NULL);
        }
    }
}

void world_add_system(World *world, const Session *session)
{
    const Sandbox *sandbox = session->sandbox;
    if (sandbox->root)
        add_image(world, sandbox);
    else
        add_host(world);

    for (size_t i = 0; i < G_N_ELEMENTS(identity_files); i++)
        world_add_file(world, identity_files[i][0], identity_files[i][1], NULL);

    if (session->is_fetch) {
        world_add(world, "--share-net", NULL);
        add_matches(world, NAME_SETTINGS);
        if (!sandbox->root)
            add_matches(world, CERTIFICATES);
        add_certificates(world);
    }

    world_add(world, "--proc", "/proc", "--dev", "/dev", "--size", NULL);
    world_add_number(world, sandbox->limits.memory);
    world_add(world, "--tmpfs", SHARED_MEMORY_FOLDER, "--symlink", SCRATCH_FOLDER, "/var/tmp",
              NULL);
}

const char *world_folder_of(const Sandbox *sandbox, const char *path)
{
    for (GStrv mount = sandbox->mounts; *mount; mount++)
        if (files_is_within(path, *mount))
            return *mount;
    for (size_t i = 0; !sandbox->root && i < G_N_ELEMENTS(system_folders); i++)
        if (files_is_within(path, system_folders[i]))
            return system_folders[i];
    return NULL;
}
