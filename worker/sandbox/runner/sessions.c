/* sessions.c - give a session of a watched command the trail of its own calls, if it asks.
 *
 * It asks by making the file SESSION_TRAIL. Each call's entries are appended before the call runs.
 * If any is missing, the file is removed.
 */
#include "worker/sandbox/runner/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static bool append(int file, Tracker tracker, uint64_t number, const uint64_t *arguments)
{
    static _Thread_local Trail *scrap = MAP_FAILED;
    if (scrap == MAP_FAILED)
        scrap = mmap(NULL, sizeof *scrap, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (scrap == MAP_FAILED || tracker.trail->is_unsure)
        return false;

    scrap->is_raw = true;
    scrap->is_unsure = false;
    scrap->size = 0;
    tracker.trail = scrap;
    trail_note_call(&tracker, number, arguments);
    return !scrap->is_unsure &&
           (scrap->size == 0 || write(file, scrap->entries, scrap->size) == (ssize_t)scrap->size);
}

void sessions_note(const Tracker *tracker, uint64_t number, const uint64_t *arguments)
{
    pid_t session = getsid(tracker->thread);
    if (session <= 1)
        return;

    char path[64];
    snprintf(path, sizeof path, SESSION_TRAIL, session);
    int file = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        return;

    if (file < 0 || !append(file, *tracker, number, arguments))
        unlink(path);
    if (file >= 0)
        close(file);
}
