#include "worker/disk/room.h"

#include <errno.h>
#include <sys/statvfs.h>

/* More than a build writes between two looks at the disk. A small disk keeps an eighth. */
#define RESERVED_BYTES (128 << 20)
#define RESERVED_INODES 1000

/* A file system that has no such limit gives a total of 0. */
static Room judge(guint64 available, guint64 total, guint64 most_reserved)
{
    guint64 reserve = MIN(total / 8, most_reserved);
    return available < reserve ? ROOM_NONE : available < 2 * reserve ? ROOM_SHORT : ROOM_AMPLE;
}

Room room_in(const char *folder)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return ROOM_AMPLE;

    return MIN(judge(disk.f_bavail * disk.f_frsize, disk.f_blocks * disk.f_frsize, RESERVED_BYTES),
               judge(disk.f_favail, disk.f_files, RESERVED_INODES));
}

bool room_fail(GError **error)
{
    errno = ENOSPC;
    return fail_errno(error, "the disk of tare's cache is full");
}

bool room_is_cause(const GError *error)
{
    return !error_is_refusal(error) && (g_str_has_suffix(error->message, g_strerror(ENOSPC)) ||
                                        g_str_has_suffix(error->message, g_strerror(EDQUOT)));
}
