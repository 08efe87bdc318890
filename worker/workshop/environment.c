#include "worker/workshop/environment.h"

#include "core/digest.h"
#include "worker/disk/files.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

/* Raise this when the sandbox's paths, variables or limits change what a program executes. */
#define WORLD_VERSION "1"

#define NAME_LENGTH 16

/* A package database vouches for the depths of /usr, which take seconds to walk. Its top folders
 * are looked at all the same, since people copy libraries there by hand. */
#define PACKAGE_DATABASES "/var/lib/{dpkg/status,rpm/*.sqlite,rpm/Packages,pacman/local/*/desc}"
#define SHALLOW_FOLDERS "{/usr/{bin,include,lib,lib64,lib/*-linux-gnu},/etc/alternatives}"

typedef struct {
    GChecksum *sum;
    int depth;
    size_t hidden; /* How much of each path a command does not see. */
} Survey;

static void add_text(GChecksum *sum, const char *text, size_t length)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)length);
    g_checksum_update(sum, (const guchar *)"", 1);
}

static bool add_entry(const FTSENT *entry, void *data)
{
    static const char *const irrelevant[] = { "doc", "man", "info", "__pycache__", NULL };

    const Survey *survey = data;
    if (entry->fts_info == FTS_D)
        return entry->fts_level < survey->depth && !g_strv_contains(irrelevant, entry->fts_name);

    const struct stat *status = entry->fts_statp;
    g_autofree char *facts =
        S_ISLNK(status->st_mode)
            ? g_file_read_link(entry->fts_path, NULL)
            : g_strdup_printf("%ld %ld.%ld %o", status->st_size, status->st_mtime,
                              status->st_mtim.tv_nsec, status->st_mode);

    add_text(survey->sum, entry->fts_path + survey->hidden, entry->fts_pathlen - survey->hidden);
    add_text(survey->sum, facts ? facts : "", facts ? strlen(facts) : 0);
    return true;
}

static void add_shallow_folder(GChecksum *sum, const char *path)
{
    files_walk(path, add_entry, &(Survey){ sum, 1, 0 });
}

static void add_content(GChecksum *sum, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (file && g_mapped_file_get_length(file) > 0)
        add_text(sum, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

static void add_matches(GChecksum *sum, const char *pattern, void (*add)(GChecksum *, const char *))
{
    glob_t matches = { 0 };
    glob(pattern, GLOB_BRACE, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        add(sum, matches.gl_pathv[i]);
    globfree(&matches);
}

static void add_host(GChecksum *sum)
{
    add_matches(sum, PACKAGE_DATABASES, add_content);
    add_matches(sum, SHALLOW_FOLDERS, add_shallow_folder);
    files_walk("/usr/local", add_entry, &(Survey){ sum, G_MAXINT, 0 });
}

/* Wherever it is unpacked, so that the workers of one image share their results. */
static void add_image(GChecksum *sum, const char *root)
{
    g_autofree char *databases = g_strconcat(root, PACKAGE_DATABASES, NULL);
    add_matches(sum, databases, add_content);
    files_walk(root, add_entry, &(Survey){ sum, G_MAXINT, strlen(root) });
}

char *environment_of_system(const Sandbox *sandbox)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    if (sandbox->root)
        add_image(sum, sandbox->root);
    else
        add_host(sum);

    for (GStrv variable = sandbox->variables; variable && *variable; variable++)
        add_text(sum, *variable, strlen(*variable));

    for (GStrv mount = sandbox->mounts; *mount; mount++) {
        add_text(sum, *mount, strlen(*mount));
        files_walk(*mount, add_entry, &(Survey){ sum, G_MAXINT, 0 });
    }
    return digest_texts(WORLD_VERSION, g_checksum_get_string(sum), NULL);
}

char *environment_name(const char *system, const Engine *engine, bool native_cpu)
{
    g_autofree char *rules = engine->describe(native_cpu);
    g_autofree char *digest = digest_texts(system, engine->name, rules, NULL);
    return g_strdup_printf("%s-%.*s", engine->name, NAME_LENGTH, digest);
}

char *environment_list(const Sandbox *sandbox, const Engine *engine)
{
    g_autofree char *system = environment_of_system(sandbox);
    g_autofree char *pinned = environment_name(system, engine, false);
    g_autofree char *native = environment_name(system, engine, true);
    return g_strconcat(pinned, ",", native, NULL);
}
