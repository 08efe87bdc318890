/* paths.c - the system calls that take paths, for those under /proc and /sys. */
#include "worker/translator/paths.h"

#include <fcntl.h>

#include "worker/translator/ids.h"
#include "worker/translator/loader.h"
#include "worker/translator/syscalls.h"

/* What follows the folder of the process itself, or NULL. */
static const char *within_own_folder(const Thread *thread, const char *path)
{
    const char *rest =
        after_prefix(path, "/proc/self/") ?: after_prefix(path, "/proc/thread-self/");
    if (rest || !(rest = after_prefix(path, "/proc/")))
        return rest;
    return parse_number(&rest) == (u64)thread->process_id && *rest == '/' ? rest + 1 : NULL;
}

static bool is_own_executable(const Thread *thread, const char *path)
{
    const char *rest = within_own_folder(thread, path);
    return rest && !strcmp(rest, "exe");
}

/* Rewrites the number that starts at `at`, if it is a pinned id. Returns what follows it. */
static char *make_id_real(char *at)
{
    const char *rest = at;
    int id = (int)parse_number(&rest);
    if (!task_of(id))
        return (char *)rest;

    /* A real id is never the longer one. */
    char digits[16];
    size_t length = format(digits, sizeof digits, "%d", id_to_real(id));
    memcpy(at, digits, length);
    memmove(at + length, rest, strlen(rest) + 1);
    return at + length;
}

void path_make_real(const Thread *thread, char path[PATH_SIZE], bool follows_links)
{
    char *rest = (char *)after_prefix(path, "/proc/");
    if (!rest)
        return;

    if (follows_links && is_own_executable(thread, path)) {
        format(path, PATH_SIZE, "%s", program.path);
        return;
    }

    rest = (char *)after_prefix(strchrnul(make_id_real(rest), '/'), "/task/");
    if (rest)
        make_id_real(rest);
}

/* The argument that holds the path, if that is under /proc or /sys. */
static u64 *special_path(Call *call, char path[PATH_SIZE])
{
    bool is_first = call->number == SYS_open || call->number == SYS_readlink ||
                    call->number == SYS_stat || call->number == SYS_lstat ||
                    call->number == SYS_access || call->number == SYS_chdir;
    u64 *argument = &call->arguments[!is_first];

    bool is_special = read_program_path(path, *argument) &&
                      (after_prefix(path, "/proc/") || after_prefix(path, "/sys/"));
    return is_special ? argument : NULL;
}

static long call_with_path(Thread *thread, Call *call, u64 *argument, char *path,
                           bool follows_links)
{
    if (argument) {
        path_make_real(thread, path, follows_links);
        *argument = (u64)path;
    }
    return call_for_program(thread, call);
}

long on_path(Thread *thread, Call *call)
{
    char path[PATH_SIZE];
    u64 flags = call->number == SYS_newfstatat ? call->arguments[3]
                : call->number == SYS_statx    ? call->arguments[2]
                                               : 0;

    bool follows_links = call->number != SYS_lstat && !(flags & AT_SYMLINK_NOFOLLOW);
    return call_with_path(thread, call, special_path(call, path), path, follows_links);
}

long on_open(Thread *thread, Call *call)
{
    char path[PATH_SIZE], name[64];
    u64 *argument = special_path(call, path);
    long result;

    if (argument) {
        const char *own = within_own_folder(thread, path);
        format(name, sizeof name, "%s%s", own ? "self/" : "", own ?: path);
        if (!strcmp(name, "self/mem") && (argument[1] & O_ACCMODE) != O_RDONLY)
            refuse("the program writes to its own memory through /proc");
        if (made_up_open(thread, name, (int)argument[1], &result))
            return result;
    }
    return call_with_path(thread, call, argument, path, true);
}

long on_readlink(Thread *thread, Call *call)
{
    char path[PATH_SIZE];
    u64 *argument = special_path(call, path);

    if (argument && is_own_executable(thread, path))
        format(path, sizeof path, "%s", program.path);
    else if (argument && !strcmp(path, "/proc/self"))
        format(path, sizeof path, "%d", thread->process_id);
    else
        return call_with_path(thread, call, argument, path, false);

    if ((int)argument[2] <= 0)
        return -EINVAL;
    size_t length = MIN(strlen(path), (u32)argument[2]);
    return write_program(argument[1], path, length) ? (long)length : -EFAULT;
}
