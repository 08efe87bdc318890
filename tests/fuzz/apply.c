/* apply.c - the target for a patch's whole way to a tree, with the real git. */
#include "tests/fuzz/targets.h"

#include "worker/disk/files.h"
#include "worker/source/source.h"

#include <stdlib.h>

#define MAKE_REPOSITORY                                                                \
    "export GIT_CONFIG_GLOBAL=/dev/null; git init -q -b main && mkdir src && "         \
    "printf 'a\\nb\\nc\\n' | tee x src/y 'b c' >/dev/null && ln -s x link && : >z && " \
    "git add -A && git -c user.name=tests -c user.email=tests@example.invalid commit -qm x"

static char *folder;

static void remove_folder(void)
{
    files_remove(folder);
}

static void make_repository(void)
{
    folder = g_dir_make_tmp("tare-fuzz-XXXXXX", NULL);
    expect(folder && atexit(remove_folder) == 0);

    int status;
    char *command[] = { "/bin/sh", "-c", MAKE_REPOSITORY, NULL };
    expect(g_spawn_sync(folder, command, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    expect(status == 0);
}

void try_apply(Given given)
{
    if (!folder)
        make_repository();

    const char *scratch = kept(g_build_filename(folder, ".git", "scratch", NULL));
    g_autoptr(Source) source = source_open_local(folder, scratch, NULL);
    g_autoptr(GBytes) patch = g_bytes_new(given.text, given.size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sides) sides = source_resolve(source, &(RevisionSpec){ .patch = patch }, &error);

    if (!expect_outcome(sides, error)) {
        expect_of(error->message, error_is_refusal(error));
        return;
    }

    g_auto(GStrv) paths = source_changed_paths(source, sides->base_tree, sides->head_tree, NULL);
    expect(paths);
    for (GStrv path = paths; *path; path++)
        expect_of(*path, !has_match("(?i)(\\A|/)(\\.\\.?|\\.git|)(/|\\z)", *path));
    files_remove(scratch);
}
