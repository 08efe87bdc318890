#include "worker/source/git.h"

#include "core/text.h"
#include "worker/disk/room.h"

#include <sys/resource.h>
#include <sys/wait.h>

void run_clear(GitRun *run)
{
    g_free(run->output);
    g_free(run->complaint);
    *run = (GitRun){ 0 };
}

/* GIT_DIR, GIT_INDEX_FILE and their like are set when tare runs from a hook. */
static bool is_inherited(const char *variable, bool as_user)
{
    if (!as_user)
        return g_str_has_prefix(variable, "PATH=") ||
               g_str_has_prefix(variable, "LD_LIBRARY_PATH=");
    return !g_str_has_prefix(variable, "GIT_") || g_str_has_prefix(variable, "GIT_CONFIG_");
}

static GStrv make_variables(bool as_user)
{
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    g_auto(GStrv) ours = g_get_environ();
    for (char **variable = ours; *variable; variable++)
        if (is_inherited(*variable, as_user))
            g_strv_builder_add(variables, *variable);

    g_strv_builder_add_many(variables, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1",
                            "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", NULL);
    if (!as_user)
        g_strv_builder_add_many(variables, "GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1",
                                "GIT_ATTR_NOSYSTEM=1", NULL);
    return g_environ_setenv(g_strv_builder_end(variables), "LC_ALL", "C", TRUE);
}

static void confine(void *unused G_GNUC_UNUSED)
{
    rlim_t size = (rlim_t)CONFINED_GIB << 30;
    setrlimit(RLIMIT_DATA, &(struct rlimit){ size, size });
}

static bool spawn(const char *folder, bool as_user, GSpawnChildSetupFunc prepare,
                  const char *const *arguments, GitRun *run, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", folder, "-c", "core.fsmonitor=", "-c",
                            "core.hooksPath=/dev/null", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) variables = make_variables(as_user);

    int status;
    g_autoptr(GError) cause = NULL;
    run_clear(run);
    if (!g_spawn_sync(NULL, command, variables, G_SPAWN_SEARCH_PATH, prepare, NULL, &run->output,
                      &run->complaint, &status, &cause))
        return fail(error, ERROR_UNAVAILABLE, "tare needs the git program: %s", cause->message);
    if (!WIFEXITED(status))
        return fail(error, ERROR_FAILED, "git %s ended by signal %d", *arguments, WTERMSIG(status));

    run->status = WEXITSTATUS(status);
    if (run->status != 0)
        run_fail(run, ERROR_FAILED, &cause);
    return !cause || !room_is_cause(cause) || fail(error, ERROR_FAILED, "%s", cause->message);
}

bool run_git(const char *git_folder, const char *const *arguments, GitRun *run, GError **error)
{
    return spawn(git_folder, false, NULL, arguments, run, error);
}

bool run_git_confined(const char *git_folder, const char *const *arguments, GitRun *run,
                      GError **error)
{
    return spawn(git_folder, false, confine, arguments, run, error);
}

bool run_git_as_user(const char *work_tree, const char *const *arguments, GitRun *run,
                     GError **error)
{
    return spawn(work_tree, true, NULL, arguments, run, error);
}

bool run_fail(const GitRun *run, ErrorKind kind, GError **error)
{
    g_autofree char *shown = g_strstrip(text_caption(run->complaint, 500));
    return fail(error, kind, "git says: %s", shown);
}
