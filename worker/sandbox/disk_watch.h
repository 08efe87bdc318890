/* disk_watch.h - notice when a session has written more to the disk than it may.
 *
 * Adding up a large build is slow, so it is done when the disk has filled by enough to matter, and
 * now and then in case others have freed space meanwhile.
 */
#pragma once

#include "worker/sandbox/sandbox.h"

typedef struct {
    guint64 bytes, files;
} FreeSpace;

typedef struct {
    const Session *session;
    guint64 used; /* These two are of the last sum. */
    FreeSpace free;
    gint64 next_sum;
    bool saw_full_disk;
} DiskWatch;

DiskWatch disk_watch_start(const Session *session);
bool disk_watch_is_over(DiskWatch *watch);

/* Whether a write may have failed for want of room, whatever the command's status says. */
bool disk_watch_ran_out(const DiskWatch *watch);
