#include "worker/steps/installed.h"

#include "worker/disk/files.h"

#include <glob.h>
#include <string.h>

#define PROGRAM_FOLDERS "{,/usr,/usr/local}/bin"

typedef struct {
    const char *command; /* A pattern for those that run it. */
    const char *suffix, *folders, *variable;
} Interpreter;

static const Interpreter interpreters[] = {
    { "python|pytest|\\.py\\b", ".py", "/usr{,/local}/lib/python3*/{dist,site}-packages",
      "PYTHONPATH" },
    { "\\bperl|\\.pl\\b", ".pm", "/usr{,/local}/{share,lib/*}/perl*{,/5.*}", "PERL5LIB" },
    { "\\blua", ".lua", "/usr{,/local}/share/lua/*", "LUA_PATH" },
};

/* Returns its path in the sandbox, or NULL. */
static char *find_in_system(const Job *job, const char *folders, const char *name)
{
    const char *root = job->workshop->sandbox.root ? job->workshop->sandbox.root : "";
    g_autofree char *pattern = g_strconcat(root, folders, NULL);
    glob_t found = { 0 };
    glob(pattern, GLOB_BRACE, NULL, &found);

    char *copy = NULL;
    for (size_t i = 0; !copy && i < found.gl_pathc; i++) {
        g_autofree char *path = g_build_filename(found.gl_pathv[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            copy = g_strdup(path + strlen(root));
    }
    globfree(&found);
    return copy;
}

GStrv installed_programs(const Job *job)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (GStrv path = job->different; *path; path++) {
        const char *name = strrchr(*path, '/') + 1;

        /* Objects and the like have a suffix, and are many. */
        g_autofree char *copy =
            strchr(name, '.') ? NULL : find_in_system(job, PROGRAM_FOLDERS, name);
        if (copy && !g_strv_contains((const char *const *)job->changed, checkout_name_of(*path)))
            g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static gboolean is_read_within(void *path, void *look, void *package)
{
    return (GPOINTER_TO_UINT(look) & LOOK_READ) && files_is_within(path, package);
}

/* `module` is the end of `file` by which its interpreter would find it. */
static bool reads_its_package(const Match *match, const char *file, const char *module)
{
    g_autofree char *name = g_strndup(file, module - file + strcspn(module, "/"));
    g_autofree char *package = checkout_path_inside(name);
    return g_hash_table_find(match->base.looks->paths, is_read_within, package) != NULL;
}

static char *find_module(const Match *match, const Interpreter *interpreter)
{
    if (!g_regex_match_simple(interpreter->command, match->head.benchmark->command, 0, 0))
        return NULL;

    for (GStrv file = match->job->changed; *file; file++) {
        bool is_in_folder = g_str_has_prefix(*file, "src/") || g_str_has_prefix(*file, "lib/");
        const char *module = is_in_folder ? strchr(*file, '/') + 1 : *file;
        if (!g_str_has_suffix(module, interpreter->suffix))
            continue;

        g_autofree char *copy = find_in_system(match->job, interpreter->folders, module);
        if (copy && !reads_its_package(match, *file, module))
            return g_steal_pointer(&copy);
    }
    return NULL;
}

char *installed_module(const Match *match, const char **variable)
{
    char *copy = NULL;
    for (size_t i = 0; !copy && i < G_N_ELEMENTS(interpreters); i++) {
        copy = find_module(match, &interpreters[i]);
        *variable = interpreters[i].variable;
    }
    return copy;
}
