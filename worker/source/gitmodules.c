/* gitmodules.c - git reads the file, since libgit2 would follow its includes to this machine's. */
#include "worker/source/gitmodules.h"

#include "core/strings.h"
#include "worker/disk/files.h"
#include "worker/source/git.h"

#include <string.h>

#define GITMODULES ".gitmodules"
#define MAX_SIZE (1 << 20)
#define SECTION "submodule."

static void module_free(void *data)
{
    Module *module = data;
    g_free(module->name);
    g_free(module->path);
    g_free(module->url);
    g_free(module);
}

static Module *find_module(GPtrArray *modules, GHashTable *by_name, const char *name)
{
    Module *module = g_hash_table_lookup(by_name, name);
    if (!module) {
        module = g_new0(Module, 1);
        module->name = g_strdup(name);
        g_ptr_array_add(modules, module);
        g_hash_table_insert(by_name, module->name, module);
    }
    return module;
}

/* "submodule.NAME.KEY", a line break, and the value. */
static void read_setting(const char *record, GPtrArray *modules, GHashTable *by_name)
{
    if (!g_str_has_prefix(record, SECTION))
        return;

    g_auto(GStrv) parts = g_strsplit(record + strlen(SECTION), "\n", 2);
    char *key = parts[0] && parts[1] ? strrchr(parts[0], '.') : NULL;
    if (!key)
        return;

    *key++ = '\0';
    Module *module = find_module(modules, by_name, parts[0]);
    if (g_str_equal(key, "path"))
        string_replace(&module->path, g_strdup(parts[1]));
    else if (g_str_equal(key, "url"))
        string_replace(&module->url, g_strdup(parts[1]));
    else if (g_str_equal(key, "update"))
        module->is_left_out = g_str_equal(parts[1], "none");
}

static bool list_settings(Source *source, GBytes *text, GitRun *run, GError **error)
{
    g_autofree char *path = NULL;
    g_auto(Descriptor) file = g_file_open_tmp("tare-XXXXXX" GITMODULES, &path, error);
    if (file < 0)
        return false;

    ssize_t size = (ssize_t)g_bytes_get_size(text);
    const char *const *command =
        GIT_ARGUMENTS("config", "--file", path, "--no-includes", "--list", "-z");
    bool has_run = (write(file, g_bytes_get_data(text, NULL), size) == size ||
                    fail_errno(error, "writing %s", path)) &&
                   run_git(source->identity, command, run, error);
    unlink(path);

    if (!has_run || run->status == 0)
        return has_run;

    const char *line = strstr(run->complaint, "line ");
    return fail(error, ERROR_INVALID, GITMODULES " is malformed, at line %ld",
                line ? strtol(line + strlen("line "), NULL, 10) : 1);
}

GPtrArray *gitmodules_of_settings(const char *settings)
{
    GPtrArray *modules = g_ptr_array_new_with_free_func(module_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    for (const char *record = settings; *record; record += strlen(record) + 1)
        read_setting(record, modules, by_name);
    return modules;
}

GPtrArray *gitmodules_read(Source *source, const git_tree *tree, GError **error)
{
    if (!git_tree_entry_byname(tree, GITMODULES))
        return gitmodules_of_settings("");

    g_autofree char *id = id_to_text(git_tree_id(tree));
    g_autoptr(GBytes) text = source_read_file(source, id, GITMODULES, MAX_SIZE, error);
    g_auto(GitRun) run = { 0 };
    return text && list_settings(source, text, &run, error) ? gitmodules_of_settings(run.output)
                                                            : NULL;
}
