#include "worker/workshop/toolchains.h"

#include "core/recipe/recipe.h"
#include "worker/disk/files.h"

typedef struct {
    const char *program;
    const char *words;  /* That call for it in tare.yml, as a pattern; NULL if any project may. */
    const char *marker; /* Or this file at the project's root does. */

    /* Prints its folders, where PATH leads only to a version manager's shim. */
    const char *question;
} Toolchain;

static const Toolchain toolchains[] = {
    { "rustc", "cargo|rustc", "Cargo.toml", "RUSTUP_AUTO_INSTALL=0 rustc --print sysroot" },
    { "go", "go", "go.mod", "GOTOOLCHAIN=local go env GOROOT" },
    { "python3", "python3?|pytest", "pyproject.toml",
      "python3 -I -c 'import sys; print(sys.prefix, sys.base_prefix, sep=\"\\n\")'" },
    { "node", "node|npm", "package.json",
      "node -p 'path.dirname(path.dirname(process.execPath))'" },
    { .program = "gcc" },
    { .program = "clang" },
    { .program = "cmake" },
    { .program = "meson" },
};

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *project_root(const char *folder)
{
    g_autofree char *root = g_canonicalize_filename(folder, NULL);

    while (!has_file(root, ".git") && !g_str_equal(root, "/")) {
        g_autofree char *below = root;
        root = g_path_get_dirname(below);
    }
    return has_file(root, ".git") ? g_steal_pointer(&root) : g_canonicalize_filename(folder, NULL);
}

static bool is_used(const Toolchain *toolchain, const char *root)
{
    if (!toolchain->words || has_file(root, toolchain->marker))
        return true;

    g_autofree char *path = g_build_filename(root, RECIPE_FILE, NULL), *recipe = NULL;
    g_autofree char *pattern = g_strdup_printf("(?<![\\w/.-])(%s)\\s", toolchain->words);
    return g_file_get_contents(path, &recipe, NULL, NULL) &&
           g_regex_match_simple(pattern, recipe, G_REGEX_RAW, 0);
}

static GStrv ask_for_folders(const Toolchain *toolchain, const char *root)
{
    const char *command[] = { "/bin/sh", "-c", toolchain->question, NULL };
    g_autofree char *answer = NULL;

    g_spawn_sync(root, (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &answer,
                 NULL, NULL, NULL);
    return g_strsplit(answer ? g_strchomp(answer) : "", "\n", -1);
}

/* A program's prefix may hold anything, as ~/.local does, so only these two kinds are taken. */
static GStrv guess_folders(const char *program)
{
    g_autofree char *prefix = g_canonicalize_filename("../..", program);
    bool is_toolchain = g_str_has_prefix(prefix, "/opt/") || has_file(prefix, "conda-meta");
    return g_strdupv((char *[]){ is_toolchain ? prefix : NULL, NULL });
}

static bool is_worth_mounting(const char *folder)
{
    return g_path_is_absolute(folder) && has_file(folder, "bin") &&
           !files_is_within(folder, "/usr") && !files_is_within(g_get_home_dir(), folder) &&
           !files_is_within(g_get_user_data_dir(), folder) &&
           !files_is_within(g_get_user_cache_dir(), folder);
}

static GStrv find_toolchains(const char *folder)
{
    g_autofree char *root = project_root(folder);
    g_autoptr(GPtrArray) found = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (const Toolchain *each = toolchains; each < toolchains + G_N_ELEMENTS(toolchains); each++) {
        g_autofree char *program = g_find_program_in_path(each->program);
        if (!program || files_is_within(program, "/usr") || files_is_within(program, "/bin") ||
            !is_used(each, root))
            continue;

        g_auto(GStrv) folders =
            each->question ? ask_for_folders(each, root) : guess_folders(program);
        for (GStrv one = folders; *one; one++)
            if (is_worth_mounting(*one) &&
                !g_ptr_array_find_with_equal_func(found, *one, g_str_equal, NULL))
                g_ptr_array_add(found, g_strdup(*one));
    }
    return (GStrv)g_ptr_array_free(g_steal_pointer(&found), FALSE);
}

void toolchains_mount(WorkshopOptions *options, const char *folder)
{
    if (options->root)
        return;

    g_auto(GStrv) named = options->mounts;
    g_auto(GStrv) found = find_toolchains(folder);

    g_autoptr(GStrvBuilder) mounts = g_strv_builder_new();
    if (named)
        g_strv_builder_addv(mounts, (const char **)named);
    g_strv_builder_addv(mounts, (const char **)found);
    options->mounts = g_strv_builder_end(mounts);
}
