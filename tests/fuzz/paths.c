/* paths.c - the target for the walk along a path that a command gave to the kernel. The input's
 * first line is that path, and each part is a link. */
#include "tests/fuzz/targets.h"

#include "worker/trail/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>

#define FOLDER "/tare/src"

static const char *link_at(const char *path)
{
    const char *target = answer_to(kept(g_strconcat("<", path, ">", NULL)));
    return target && *target ? target : NULL;
}

long trail_system_call(long number, long a, const void *b, void *c, long d)
{
    if (number == SYS_getcwd)
        return (long)g_strlcpy((char *)a, FOLDER, (size_t)b);

    expect(number == SYS_readlinkat);
    const char *target = link_at(b);
    if (!target)
        return -EINVAL;

    size_t length = MIN(strlen(target), (size_t)d);
    memcpy(c, target, length);
    return (long)length;
}

static void expect_real(const char *path)
{
    expect_of(path, !*path || g_str_equal(path, kept(g_canonicalize_filename(path, "/"))));
}

void try_path(Given given)
{
    static Trail *trail;
    if (!trail)
        trail = g_new0(Trail, 1);
    trail->is_raw = true;
    trail->size = 0;

    char path[TRAIL_PATH_SIZE];
    g_strlcpy(path, given.text, MIN(strcspn(given.text, "\n") + 1, sizeof path));
    if (trail_resolve(&(Tracker){ .trail = trail }, AT_FDCWD, path, LOOK_READ))
        expect_real(path);

    const char *end = trail->entries + MIN(trail->size, TRAIL_ROOM);
    for (const char *entry = trail->entries; entry < end; entry += strlen(entry) + 1)
        expect_real(entry + 1);
}
