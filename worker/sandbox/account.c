#include "worker/sandbox/account.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534

/* Any folder that is sure to exist would do. */
#define STAGE "/tmp"

char *account_stage(GPtrArray *staged, const char *folder)
{
    if (geteuid() != 0)
        return g_strdup(folder);

    g_ptr_array_add(staged, g_strdup(folder));
    return g_strdup_printf(STAGE "/%u", staged->len - 1);
}

static void insist(bool has_worked, const char *step)
{
    if (has_worked)
        return;

    const char *parts[] = { "leaving root: ", step, ": ", strerrordesc_np(errno), "\n" };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(1);
}

static void stage(const GPtrArray *folders)
{
    insist(unshare(CLONE_NEWNS) == 0, "unshare");
    insist(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0, "mount");

    /* The stage may hide the folders, so take hold of them all first. */
    int *trees = g_newa(int, folders->len);
    for (guint i = 0; i < folders->len; i++) {
        trees[i] = open_tree(AT_FDCWD, folders->pdata[i],
                             OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
        insist(trees[i] >= 0, folders->pdata[i]);
    }

    insist(mount("tmpfs", STAGE, "tmpfs", 0, "mode=0755") == 0, "mount");
    for (guint i = 0; i < folders->len; i++) {
        char place[32];
        snprintf(place, sizeof place, STAGE "/%u", i);
        insist(mkdir(place, 0755) == 0 &&
                   move_mount(trees[i], "", AT_FDCWD, place, MOVE_MOUNT_F_EMPTY_PATH) == 0,
               "move_mount");
    }
}

/* The C library's wrappers would wait for threads that a forked child does not have. */
bool account_become(void)
{
    return geteuid() != 0 || (syscall(SYS_setgroups, 0, NULL) == 0 &&
                              syscall(SYS_setresgid, NOBODY, NOBODY, NOBODY) == 0 &&
                              syscall(SYS_setresuid, NOBODY, NOBODY, NOBODY) == 0);
}

void account_enter(void *staged)
{
    if (geteuid() != 0)
        return;

    stage(staged);
    insist(account_become(), "changing user");
}

static bool permits(const char *path, mode_t as_owner, mode_t as_other)
{
    struct stat status;
    return stat(path, &status) == 0 &&
           status.st_mode & (status.st_uid == NOBODY ? as_owner : as_other);
}

bool account_may_read(const char *folder, const char *path)
{
    if (geteuid() != 0)
        return true;

    g_autofree char *way = g_strdup(path);
    for (char *slash; (slash = strrchr(way, '/')) && slash >= way + strlen(folder);) {
        *slash = '\0';
        if (!permits(way, S_IXUSR, S_IXOTH))
            return false;
    }
    return permits(path, S_IRUSR, S_IROTH);
}

/* If it fails, the command says what it cannot write. */
static void give(int folder, const char *path, int flags)
{
    if (geteuid() == 0 && fchownat(folder, path, NOBODY, NOBODY, flags) != 0)
        return;
}

void account_give_at(int folder, const char *name)
{
    give(folder, name, AT_SYMLINK_NOFOLLOW);
}

void account_give(const char *path)
{
    account_give_at(AT_FDCWD, path);
}

void account_give_descriptor(int descriptor)
{
    give(descriptor, "", AT_EMPTY_PATH);
}
