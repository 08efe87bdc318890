/* made_up.c - pinned contents for the files that programs read to learn of themselves and of the
 * machine. Parsing the real ones would take a different number of instructions each time. */
#include "worker/translator/paths.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "worker/translator/clock.h"
#include "worker/translator/ids.h"
#include "worker/translator/loader.h"
#include "worker/translator/memory.h"
#include "worker/translator/random.h"
#include "worker/translator/regions.h"
#include "worker/translator/tasks.h"

#define SHOWN_SIZE_KB 16384L

typedef struct {
    Thread *thread;
    char *text;
    size_t length;
} Page;

#define print(page, ...) \
    ((page)->length +=   \
     format((page)->text + (page)->length, SCRATCH_SIZE - (page)->length, __VA_ARGS__))

static void write_maps(Page *page)
{
    lock(&translator_lock);
    each_region(region, 0, OWN_START)
    {
        const Source *source = &sources[region->source];
        int protection = region->protection;

        print(page, "%08lx-%08lx %s%s%s%s %08lx 00:00 %d %s\n", region->start, region->end,
              protection & PROT_READ ? "r" : "-", protection & PROT_WRITE ? "w" : "-",
              protection & PROT_EXEC ? "x" : "-", region->is_shared ? "s" : "p",
              region->source ? region->start - source->bias : 0, region->source,
              region->end == stack_top ? "[stack]" : source->path);
    }
    unlock(&translator_lock);
}

static void write_range(Page *page, u64 start, u64 end)
{
    page->length = MIN(end - start, SCRATCH_SIZE);
    read_program(page->text, start, page->length);
}

static void write_command(Page *page)
{
    write_range(page, program.arguments_start, program.arguments_end);
}

static void write_auxiliary_vector(Page *page)
{
    write_range(page, program.vector_start, program.vector_end);
}

static void write_stat(Page *page)
{
    char name[16] = "";
    sys(SYS_prctl, PR_GET_NAME, name);
    Times times = clock_times(page->thread);

    print(page, "%d (%s) R %d %d %d 0 -1 0 0 0 0 0 %ld 0 %ld 0 20 0 %d 0 %ld %ld %ld 0 0 0 %ld",
          page->thread->process_id, name, id_to_pinned((int)sys(SYS_getppid)),
          id_to_pinned((int)sys(SYS_getpgid, 0)), id_to_pinned((int)sys(SYS_getsid, 0)),
          times.cpu / TICK, times.children_cpu / TICK, living_threads, clock_uptime() / TICK,
          SHOWN_SIZE_KB * KB, SHOWN_SIZE_KB * KB / PAGE, program.stack_pointer);
    for (int field = 29; field <= 52; field++)
        print(page, " 0");
    print(page, "\n");
}

static void write_statm(Page *page)
{
    long pages = SHOWN_SIZE_KB * KB / PAGE;
    print(page, "%ld %ld 0 0 0 %ld 0\n", pages, pages, pages);
}

static void write_cpu_list(Page *page)
{
    print(page, "0-%d\n", PINNED_CPU_COUNT - 1);
}

static void write_cpuinfo(Page *page)
{
    for (int cpu = 0; cpu < PINNED_CPU_COUNT; cpu++)
        print(page,
              "processor\t: %d\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 60\n"
              "model name\t: tare " PINNED_CPU "\nstepping\t: 3\ncpu MHz\t\t: 1000.000\n"
              "cache size\t: 8192 KB\nphysical id\t: 0\nsiblings\t: %d\ncore id\t\t: %d\n"
              "cpu cores\t: %d\nflags\t\t: fpu tsc cx8 cmov clflush mmx fxsr sse sse2 syscall nx "
              "rdtscp lm constant_tsc pni pclmulqdq ssse3 fma cx16 sse4_1 sse4_2 movbe popcnt aes "
              "xsave avx f16c rdrand lahf_lm abm bmi1 avx2 bmi2\nbogomips\t: 2000.00\n\n",
              cpu, PINNED_CPU_COUNT, cpu, PINNED_CPU_COUNT);
}

static void write_machine_stat(Page *page)
{
    u64 booted =
        clock_read(page->thread, CLOCK_REALTIME) - clock_read(page->thread, CLOCK_BOOTTIME);

    print(page, "cpu  0 0 0 0 0 0 0 0 0 0\n");
    for (int cpu = 0; cpu < PINNED_CPU_COUNT; cpu++)
        print(page, "cpu%d 0 0 0 0 0 0 0 0 0 0\n", cpu);
    print(page, "intr 0\nctxt 0\nbtime %ld\nprocesses 1\nprocs_running 1\nprocs_blocked 0\n",
          booted / BILLION);
}

static void write_meminfo(Page *page)
{
    u64 total = machine_memory() / KB;

    print(page, "MemTotal: %ld kB\nMemFree: %ld kB\nMemAvailable: %ld kB\n", total, total / 2,
          total / 2);
    print(page, "Buffers: 0 kB\nCached: 0 kB\nSwapTotal: 0 kB\nSwapFree: 0 kB\nShmem: 0 kB\n"
                "Active: 0 kB\nInactive: 0 kB\nHugepagesize: 2048 kB\n");
}

static void write_uptime(Page *page)
{
    u64 ticks = clock_read(page->thread, CLOCK_BOOTTIME) / TICK;
    print(page, "%ld.%02ld 0.00\n", ticks / 100, ticks % 100);
}

static void write_load(Page *page)
{
    print(page, "0.00 0.00 0.00 1/100 %d\n", page->thread->process_id);
}

static void write_uuid(Page *page)
{
    u64 high = random_next(&page->thread->random), low = random_next(&page->thread->random);

    print(page, "%08lx-%04lx-4%03lx-8%03lx-%012lx\n", high >> 32, high >> 16 & 0xffff, high & 0xfff,
          low >> 52, low & 0xffffffffffff);
}

static const struct {
    const char *path;
    void (*write)(Page *page);
    bool describes_model;
} files[] = {
    { "self/maps", write_maps },
    { "self/cmdline", write_command },
    { "self/auxv", write_auxiliary_vector },
    { "self/stat", write_stat },
    { "self/statm", write_statm },
    { "/proc/cpuinfo", write_cpuinfo, true },
    { "/proc/stat", write_machine_stat },
    { "/proc/meminfo", write_meminfo },
    { "/proc/uptime", write_uptime },
    { "/proc/loadavg", write_load },
    { "/proc/sys/kernel/random/uuid", write_uuid },
    { "/sys/devices/system/cpu/online", write_cpu_list },
    { "/sys/devices/system/cpu/possible", write_cpu_list },
    { "/sys/devices/system/cpu/present", write_cpu_list },
};

static long open_page(const Page *page, int flags)
{
    long file = sys(SYS_memfd_create, "pinned", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);

    if (file >= 0)
        sys(SYS_pwrite64, file, page->text, page->length, 0);
    return file;
}

bool made_up_open(Thread *thread, const char *path, int flags, long *result)
{
    for (size_t i = 0; i < LENGTH(files); i++) {
        if (strcmp(files[i].path, path) != 0 || (flags & O_ACCMODE) != O_RDONLY ||
            (files[i].describes_model && world->settings.shows_native_cpu))
            continue;

        Page page = { thread, thread_scratch(thread) };
        files[i].write(&page);
        *result = open_page(&page, flags);
        return true;
    }
    return false;
}
