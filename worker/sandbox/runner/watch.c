/* watch.c - learn which of the listed files the command opens. */
#include "worker/sandbox/runner/runner.h"

#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>

static int notifier = -1;
static int *watches;

void watch_start(const Sheet *sheet)
{
    if (sheet->watched_count == 0)
        return;

    notifier = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    watches = calloc(sheet->watched_count, sizeof *watches);

    const char *entry = sheet->watched;
    for (uint32_t i = 0; watches && i < sheet->watched_count; i++, entry += strlen(entry) + 1)
        watches[i] = inotify_add_watch(notifier, entry + 1, IN_OPEN | IN_ONESHOT);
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
