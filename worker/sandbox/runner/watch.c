/* watch.c - learn which of the listed files the command opens. */
#include "worker/sandbox/runner/runner.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>

static int notifier = -1;
static int *watches;

void watch_start(Sheet *sheet)
{
    if (sheet->watched_count == 0)
        return;

    notifier = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    watches = calloc(sheet->watched_count, sizeof *watches);

    /* A file that cannot be watched may be opened, unless it is not there. */
    char *entry = sheet->watched;
    for (uint32_t i = 0; i < sheet->watched_count; i++, entry += strlen(entry) + 1) {
        int watch = inotify_add_watch(notifier, entry + 1, IN_OPEN | IN_ONESHOT);
        if (!watches || (watch < 0 && errno != ENOENT && errno != ENOTDIR && errno != ELOOP))
            *entry = '+';
        if (watches)
            watches[i] = watch;
    }
}

/* A one-shot watch is gone once it has fired, so watching an opened file again gives a new one. */
void watch_finish(Sheet *sheet)
{
    char *entry = sheet->watched;
    for (uint32_t i = 0; watches && i < sheet->watched_count; i++, entry += strlen(entry) + 1)
        if (watches[i] >= 0 &&
            inotify_add_watch(notifier, entry + 1, IN_OPEN | IN_MASK_ADD) != watches[i])
            *entry = '+';
}
