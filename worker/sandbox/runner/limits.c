/* limits.c - hold a sandbox's processes to their limits, without cgroups.
 *
 * The kernel's limits bind one process or one file, so the totals are watched from here.
 */
#include "worker/sandbox/runner/runner.h"

#include <dirent.h>
#include <linux/keyctl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Lets the number of processes pass its limit, so that the watch can see it and name the cause. */
#define SPARE_PROCESSES 16

#define CHECKS_FOR_NAMELESS_FILES 10

/* What even an empty file takes of the kernel's memory. */
#define INODE_SIZE 1024

typedef struct {
    uint64_t memory, threads;
} Usage;

static void set_limit(int resource, rlim_t value)
{
    setrlimit(resource, &(struct rlimit){ value, value });
}

/* A default that the command may raise. */
static void set_soft_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
}

void limits_apply(const Sheet *sheet)
{
    set_limit(RLIMIT_NPROC, sheet->processes + SPARE_PROCESSES);
    set_limit(RLIMIT_CORE, 0);

    /* No namespace hides the keys of the worker's session, such as Kerberos tickets. */
    syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);

    /* What a process inherits can move its count, so none of it comes from the worker. */
    set_soft_limit(RLIMIT_STACK, 8 << 20);
    set_soft_limit(RLIMIT_NOFILE, 1024);
    umask(022);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* The number after `label` in a file of /proc, or `otherwise`. */
static uint64_t read_figure(const char *process, const char *name, const char *label,
                            uint64_t otherwise)
{
    char path[300], line[256];
    snprintf(path, sizeof path, "/proc/%s/%s", process, name);

    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;

    uint64_t figure = otherwise;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            figure = strtoull(line + strlen(label), NULL, 10);

    fclose(file);
    return figure;
}

/* Resident sizes count a shared page once for each process; the exact figure is slow to get. */
static Usage sum_processes(bool exactly)
{
    Usage usage = { 0 };
    DIR *processes = opendir("/proc");
    if (!processes)
        return usage;

    for (struct dirent *entry; (entry = readdir(processes));) {
        const char *name = entry->d_name;
        if (strtol(name, NULL, 10) <= 1)
            continue;

        uint64_t resident = read_figure(name, "status", "VmRSS:", 0);
        usage.memory +=
            1024 * (exactly ? read_figure(name, "smaps_rollup", "Pss:", resident) : resident);
        usage.threads += read_figure(name, "status", "Threads:", 0);
    }

    closedir(processes);
    return usage;
}

static uint64_t bytes_used(const char *folder)
{
    struct statvfs volume;
    if (statvfs(folder, &volume) != 0)
        return 0;
    return (volume.f_blocks - volume.f_bfree) * volume.f_frsize +
           (volume.f_files - volume.f_ffree) * INODE_SIZE;
}

/* They are held to the limits on their own, since a mapped one is in the other totals too. */
static Stop check_nameless_files(const Sheet *sheet)
{
    static unsigned checks;
    if (++checks % CHECKS_FOR_NAMELESS_FILES != 0)
        return STOP_NONE;

    Nameless files = nameless_sum();
    return files.disk > sheet->disk                        ? STOP_DISK
           : files.memory + system_v_sum() > sheet->memory ? STOP_MEMORY
                                                           : STOP_NONE;
}

Stop limits_check(const Sheet *sheet)
{
    /* Every temporary overlay writes to one volume, so one folder tells the total. */
    uint64_t files = bytes_used(SHARED_MEMORY_FOLDER);
    if (sheet->scratch_is_in_memory)
        files += bytes_used(SCRATCH_FOLDER);
    if (files > sheet->disk)
        return STOP_DISK;

    Usage usage = sum_processes(false);
    if (usage.threads > sheet->processes)
        return STOP_PROCESSES;
    if (files + usage.memory > sheet->memory && files + sum_processes(true).memory > sheet->memory)
        return STOP_MEMORY;
    return check_nameless_files(sheet);
}
