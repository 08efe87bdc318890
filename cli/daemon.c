#include "cli/daemon.h"

#include "cli/journal.h"

#include <malloc.h>
#include <signal.h>
#include <stdbool.h>

#define LARGE_BLOCK (256 << 10)

static atomic_bool stop, hurry;

static void take_signal(int number)
{
    if (number == SIGPIPE)
        return;

    bool was_told = atomic_exchange(&stop, true);
    if (was_told || number == SIGINT)
        hurry = true;
}

const atomic_bool *daemon_hurry(void)
{
    return &hurry;
}

atomic_bool *daemon_begin(void)
{
    journal_begin();

    /* Handled, never blocked or ignored, since benchmarks would inherit that. */
    struct sigaction action = { .sa_handler = take_signal, .sa_flags = SA_RESTART };
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);

    /* Left alone, glibc raises this after one large patch, and keeps such blocks from then on. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);

    /* malloc_trim cannot shrink the heaps that threads would get of their own. */
    mallopt(M_ARENA_MAX, 1);
    return &stop;
}
