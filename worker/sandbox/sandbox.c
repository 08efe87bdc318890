#include "worker/sandbox/sandbox.h"

#include "core/strings.h"
#include "worker/disk/files.h"
#include "worker/sandbox/account.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

char *checkout_path_inside(const char *name)
{
    return g_build_filename(CHECKOUT_INSIDE, name, NULL);
}

const char *checkout_name_of(const char *path)
{
    return string_without_prefix(path, CHECKOUT_INSIDE "/");
}

void sandbox_hand_over_one(int folder, const char *name)
{
    static const struct timespec times[] = { { SOURCE_TIME, 0 }, { SOURCE_TIME, 0 } };

    account_give_at(folder, name);
    utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW);
}

static bool hand_over_entry(const FTSENT *entry, void *data G_GNUC_UNUSED)
{
    if (entry->fts_info == FTS_D)
        chmod(entry->fts_path, 0755);
    sandbox_hand_over_one(AT_FDCWD, entry->fts_path);
    return true;
}

void sandbox_hand_over(const char *folder)
{
    files_walk(folder, hand_over_entry, NULL);
}

static bool make_folders(const char *parent, const char *const *names, GError **error)
{
    for (; *names; names++) {
        g_autofree char *folder = g_build_filename(parent, *names, NULL);
        if (!files_make_folder(folder, error))
            return false;
    }
    sandbox_hand_over(parent);
    return true;
}

bool sandbox_make_layer(const char *layer, GError **error)
{
    static const char *const names[] = { CHECKOUT_IN_LAYER, "tare/home", "tmp",
                                         "work/tare",       "work/tmp",  NULL };
    return make_folders(layer, names, error);
}

bool sandbox_make_cache(const char *cache, GError **error)
{
    static const char *const names[] = { ".", "ccache", "tools", "work", "work/tools" };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *folder = g_canonicalize_filename(names[i], cache);
        if (mkdir(folder, 0755) == 0)
            sandbox_hand_over(folder);
        else if (errno != EEXIST)
            return fail_errno(error, "making %s", folder);
    }
    return true;
}

static const char *advise(const char *cause)
{
    if (strstr(cause, "Failed to execute"))
        return "install bubblewrap 0.11 or later (apt-get install bubblewrap)";
    if (strstr(cause, "Unknown option"))
        return "upgrade bubblewrap to 0.11 or later";
    if (strstr(cause, "overlay"))
        return "use Linux 5.11 or later, and put the cache on a local disk with --cache; in a "
               "container, on a volume";
    if (strstr(cause, "leaving root"))
        return "run tare as an ordinary user";
    return "allow unprivileged user namespaces: sysctl kernel.unprivileged_userns_clone=1 "
           "user.max_user_namespaces=10000, or on Ubuntu "
           "kernel.apparmor_restrict_unprivileged_userns=0; a container must allow them too";
}

static bool try_command(const Sandbox *sandbox, const char *scratch, GError **error)
{
    g_autofree char *lower = g_build_filename(scratch, "lower", NULL);
    if (!sandbox_make_layer(lower, error))
        return false;

    g_auto(Session) session = { .sandbox = sandbox, .stack = { { lower }, 1 }, .seconds = 60 };
    g_auto(Ending) ending = { 0 };
    if (!session_start(&session, scratch, error) ||
        !session_run_line(&session, ":", &ending, error))
        return false;
    return !ending.failure || fail(error, ERROR_UNAVAILABLE, "a shell %s", ending.failure);
}

bool sandbox_probe(const Sandbox *sandbox, const char *scratch, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return try_command(sandbox, scratch, &cause) ||
           fail(error, ERROR_UNAVAILABLE,
                "the sandbox cannot start, and tare runs no patch without it\n"
                "  cause: %s\n  fix: %s",
                cause->message, advise(cause->message));
}
