#include "worker/sandbox/orders.h"

#include "core/embed.h"
#include "core/units.h"
#include "worker/disk/files.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

G_STATIC_ASSERT(MAX_COUNTERS == SHEET_MAX_COUNTERS);

EMBED(runner_image, BUILD_FOLDER "/programs/tare-runner");

const Program runner_program = { runner_image, runner_image_end };

int memory_file_new(const char *start, const char *end, GError **error)
{
    g_auto(Descriptor) file = memfd_create("tare", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, start, end - start, 0) != end - start) {
        error_set_errno(error, "making a file in memory");
        return -1;
    }
    return g_steal_fd(&file);
}

Orders *orders_new(const Launch *launch, const char *const *watched, GError **error)
{
    Sheet sheet = {
        .waits_for_stragglers = true,
        .randomises_addresses = launch->randomises_addresses,
        .counter_count = launch->counter_count,
        .watched_count = watched ? g_strv_length((GStrv)watched) : 0,
    };
    for (guint i = 0; i < launch->counter_count; i++) {
        sheet.counter_types[i] = launch->counters[i].type;
        sheet.counter_configs[i] = launch->counters[i].config;
    }

    g_autoptr(GString) content = g_string_new_len((char *)&sheet, offsetof(Sheet, watched));
    for (guint i = 0; i < sheet.watched_count; i++)
        g_string_append_printf(content, "-%s%c", watched[i], '\0');

    g_auto(Descriptor) file = memory_file_new(content->str, content->str + content->len, error);
    if (file < 0)
        return NULL;

    size_t trail_offset = launch->keeps_trail ? roundup(content->len, _Alignof(Trail)) : 0;
    size_t size = trail_offset ? trail_offset + sizeof(Trail) : content->len;
    Sheet *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED || ftruncate(file, (off_t)size) != 0) {
        error_set_errno(error, "mapping the runner's orders");
        return NULL;
    }

    shared->trail_offset = trail_offset;
    Orders *orders = g_new(Orders, 1);
    *orders = (Orders){ g_steal_fd(&file), shared, size };
    return orders;
}

void orders_free(Orders *orders)
{
    munmap(orders->sheet, orders->size);
    close(orders->descriptor);
    g_free(orders);
}

static char *describe_excess(const char *name, guint64 limit)
{
    g_autofree char *size = units_format(limit, "bytes");
    return g_strdup_printf("was stopped at the %s limit of %s", name, size);
}

static char *describe_stop(const Sheet *sheet)
{
    switch (sheet->stop) {
    case STOP_TIME:
        return g_strdup_printf("timed out after %" G_GUINT64_FORMAT " s", sheet->seconds);
    case STOP_MEMORY:
        return describe_excess("memory", sheet->memory);
    case STOP_DISK:
        return describe_excess("disk", sheet->disk);
    case STOP_OUTPUT:
        return g_strdup("was stopped at the limit on log output");
    case STOP_PROCESSES:
        return g_strdup_printf("was stopped at the limit of %" G_GUINT64_FORMAT " processes",
                               sheet->processes);
    default:
        return g_strdup_printf("left processes running for %d s after it exited; end them, or "
                               "wait for them",
                               STRAGGLER_SECONDS);
    }
}

/* A shell reports a child's death as 128 plus the signal. */
static char *describe_status(int status, bool was_signaled)
{
    const char *name = status > 128 ? sigabbrev_np(status - 128) : NULL;
    if (!name)
        return g_strdup_printf("exited with status %d", status);
    if (was_signaled)
        return g_strdup_printf("was killed by SIG%s", name);
    return g_strdup_printf("exited with status %d (SIG%s)", status, name);
}

bool orders_read_ending(const Orders *orders, Ending *ending, GError **error)
{
    const Sheet *sheet = orders->sheet;
    if (sheet->counter_error == EBUSY)
        return fail(error, ERROR_UNAVAILABLE, "another program is using the CPU's counters");
    if (sheet->counter_error)
        return fail(error, ERROR_UNAVAILABLE, "perf_event_open: %s",
                    g_strerror(sheet->counter_error));

    bool was_signaled = WIFSIGNALED(sheet->wait_status);
    *ending = (Ending){
        .status =
            was_signaled ? 128 + WTERMSIG(sheet->wait_status) : WEXITSTATUS(sheet->wait_status),
        .leaves_more_than_files = sheet->leaves_more_than_files,
        .wall_time = sheet->wall_time,
        .cpu_time = sheet->cpu_time,
        .max_rss = sheet->max_rss,
        .context_switches = sheet->context_switches,
    };
    memcpy(ending->counters, sheet->counters, sizeof ending->counters);

    if (sheet->stop != STOP_NONE) {
        ending->status = 128 + SIGKILL;
        ending->was_stopped = true;
        ending->is_over_disk = sheet->stop == STOP_DISK;
        ending->failure = describe_stop(sheet);
    } else if (sheet->start_error) {
        ending->failure = g_strdup_printf("could not start: %s", g_strerror(sheet->start_error));
    } else if (ending->status != 0) {
        ending->failure = describe_status(ending->status, was_signaled);
    }
    return true;
}

void orders_read_opened(const Orders *orders, GHashTable *opened)
{
    const char *entry = orders->sheet->watched;
    for (guint i = 0; i < orders->sheet->watched_count; i++, entry += strlen(entry) + 1)
        if (*entry == '+')
            g_hash_table_add(opened, g_strdup(entry + 1));
}

void ending_clear(Ending *ending)
{
    g_clear_pointer(&ending->failure, g_free);
}
