#include "cli/daemon.h"

#include "core/text.h"

#include <malloc.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

#define LARGE_BLOCK (256 << 10)

static atomic_bool stop;

static void take_signal(int number)
{
    if (number != SIGPIPE)
        stop = true;
}

static void write_line(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                       const char *message, void *unused G_GNUC_UNUSED)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    g_autofree char *line = text_one_line(message);
    fprintf(stderr, "%s %s\n", time, line);
}

atomic_bool *daemon_begin(void)
{
    g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, write_line, NULL);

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
