/* origin.h - a git repository in the folder "origin", which a test changes through the shell. */
#pragma once

#include "tests/unit/unit.h"

#include "worker/source/source.h"

/* Runs the script in the repository, where `commit NAME` adds a file of that name. Gives its
 * output, which lasts until the program ends. */
static inline const char *in_origin(const char *script)
{
    g_autofree char *whole = g_strconcat(
        "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n"
        "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 EMAIL=tests@example.invalid "
        "GIT_AUTHOR_NAME=tests GIT_COMMITTER_NAME=tests\n"
        "commit() { echo $1 >$1; git add -A; git commit -qm $1; }\n"
        "test -d origin || { git init -qb main origin; (cd origin; commit first); }\n"
        "cd origin\n",
        script, NULL);
    char *command[] = { "sh", "-ec", whole, NULL };

    g_autofree char *output = NULL;
    int status;
    assert_true(g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                             &status, NULL));
    assert_int_equal(status, 0);
    return g_intern_string(g_strchomp(output));
}

#define assert_error(error, kind, part)          \
    do {                                         \
        assert_non_null(error);                  \
        assert_contains((error)->message, part); \
        assert_int_equal((error)->code, kind);   \
        g_clear_error(&(error));                 \
    } while (0)
