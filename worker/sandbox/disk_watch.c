#include "worker/sandbox/disk_watch.h"

#include "worker/disk/files.h"
#include "worker/disk/room.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>

/* Sums that nothing prompts come at most this often, and take at most a hundredth of the time. */
#define SUM_INTERVAL (10 * G_TIME_SPAN_SECOND)
#define REST_FOR_EACH_SUM 100

/* With less room than this, a disk can fill and be freed again between two looks. */
#define SOON_FULL (1 << 30)

/* A disk runs out of inodes too, so files weigh at least this much on average. */
#define LEAST_FILE_SIZE 4096

static FreeSpace free_space(const Session *session)
{
    struct statvfs volume = { 0 };
    statvfs(session->launcher.folder, &volume);
    return (FreeSpace){ volume.f_bavail * volume.f_frsize, volume.f_favail };
}

static guint64 filled_between(FreeSpace before, FreeSpace after)
{
    return MAX(before.bytes - MIN(before.bytes, after.bytes),
               (before.files - MIN(before.files, after.files)) * LEAST_FILE_SIZE);
}

static guint64 weigh_folder(const char *folder)
{
    guint64 bytes = files_size(folder), files = files_count(folder);
    return MAX(bytes, files * LEAST_FILE_SIZE);
}

static guint64 add_up(const Session *session)
{
    const CompilerCache *cache = session->compiler_cache;
    const char *folders[] = { session->launcher.folder,
                              session->weighed_folder ? session->weighed_folder
                                                      : session->writes_to,
                              cache ? cache->layer : NULL };

    guint64 used = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        used += folders[i] ? weigh_folder(folders[i]) : 0;
    return used;
}

DiskWatch disk_watch_start(const Session *session)
{
    guint64 of_earlier_stages = session->spent ? add_up(session) : 0;
    return (DiskWatch){ session, of_earlier_stages, free_space(session),
                        g_get_monotonic_time() + SUM_INTERVAL, false };
}

bool disk_watch_is_over(DiskWatch *watch)
{
    guint64 limit = watch->session->sandbox->limits.disk;
    FreeSpace free_now = free_space(watch->session);
    guint64 filled = filled_between(watch->free, free_now);
    gint64 start = g_get_monotonic_time();

    watch->saw_full_disk |= room_in(watch->session->launcher.folder) == ROOM_NONE;
    if (watch->used + filled <= limit && start < watch->next_sum)
        return false;

    watch->used = add_up(watch->session);
    watch->free = free_now;
    watch->next_sum =
        start + MAX(REST_FOR_EACH_SUM * (g_get_monotonic_time() - start), SUM_INTERVAL);
    return watch->used > limit;
}

bool disk_watch_ran_out(const DiskWatch *watch)
{
    const Session *session = watch->session;
    return watch->saw_full_disk || (session->writes_to && watch->free.bytes < SOON_FULL &&
                                    strstr(session->log->str, g_strerror(ENOSPC)));
}
