/* main.c - the runner: start a command, wait for its whole process tree, and say what it used.
 *
 *     tare-runner SHEET_DESCRIPTOR COMMAND...
 *
 * In a sandbox it is process 1: the command cannot signal it, and nothing outlives it.
 */
#include "worker/sandbox/runner/runner.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000ULL
#define CHECK_INTERVAL (SECOND / 20)

static bool is_sandboxed;

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static uint64_t nanoseconds(struct timeval time)
{
    return time.tv_sec * SECOND + time.tv_usec * 1000;
}

static Sheet *map_sheet(int descriptor)
{
    size_t size = lseek(descriptor, 0, SEEK_END);
    Sheet *sheet = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return sheet == MAP_FAILED ? NULL : sheet;
}

static _Noreturn void become_command(Sheet *sheet, char **command, const sigset_t *blocked)
{
    sigprocmask(SIG_SETMASK, blocked, NULL);
    if (is_sandboxed)
        limits_apply(sheet);
    if (!sheet->randomises_addresses)
        personality(ADDR_NO_RANDOMIZE);

    tracer_submit();
    execvp(command[0], command);
    sheet->start_error = errno;
    _exit(errno == ENOENT ? 127 : 126);
}

/* Collects the processes that have ended, and serves traced ones. Returns whether any are left. */
static bool reap(Sheet *sheet, pid_t *command)
{
    for (uint64_t start = now(); now() - start < CHECK_INTERVAL;) {
        int status;
        pid_t ended = waitpid(-1, &status, WNOHANG | __WALL);
        if (ended <= 0)
            return ended == 0;

        if (WIFSTOPPED(status)) {
            tracer_resume(ended, status);
        } else if (ended == *command) {
            sheet->wait_status = status;
            *command = 0;
        }
    }

    /* The limits are due to be checked. Whoever still waits will not signal again. */
    kill(getpid(), SIGCHLD);
    return true;
}

/* Bubblewrap ends with tare, unless tare died while it was starting. Then nobody reads our output.
 */
static void end_if_orphaned(void)
{
    if (poll(&(struct pollfd){ .fd = STDOUT_FILENO }, 1, 0) > 0)
        _exit(1);
}

static Stop supervise(Sheet *sheet, pid_t command, const sigset_t *signals, uint64_t start)
{
    uint64_t command_seen = start, checked = start;

    while (reap(sheet, &command) && (command || sheet->waits_for_stragglers)) {
        uint64_t time = now();
        if (command)
            command_seen = time;
        else if (time - command_seen > STRAGGLER_SECONDS * SECOND)
            return STOP_STRAGGLERS;

        if (is_sandboxed && time - checked >= CHECK_INTERVAL) {
            checked = time;
            end_if_orphaned();
            Stop stop = (time - start + sheet->spent) / SECOND >= sheet->seconds
                            ? STOP_TIME
                            : limits_check(sheet);
            if (stop != STOP_NONE)
                return stop;
        }

        int received = sigtimedwait(signals, NULL, &(struct timespec){ .tv_nsec = CHECK_INTERVAL });
        if (!is_sandboxed && command && (received == SIGTERM || received == SIGHUP))
            kill(command, received);
    }
    return is_sandboxed ? limits_check(sheet) : STOP_NONE;
}

static int is_the_commands(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, PASSING_CACHES) != 0;
}

static bool has_used_shared_memory(void)
{
    static struct dirent **entries;
    return scandir(SHARED_MEMORY_FOLDER, &entries, is_the_commands, NULL) != 0 ||
           system_v_sum() > 0;
}

static void record_usage(Sheet *sheet)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    sheet->cpu_time = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    sheet->max_rss = (uint64_t)usage.ru_maxrss * 1024;
    sheet->context_switches = usage.ru_nvcsw + usage.ru_nivcsw;
}

int main(int argc, char **argv)
{
    Sheet *sheet = argc > 2 ? map_sheet((int)strtol(argv[1], NULL, 10)) : NULL;
    if (!sheet)
        return 2;

    /* The command runs as our user, and would otherwise reach the sheet through /proc. */
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    is_sandboxed = getpid() == 1;
    if (!is_sandboxed)
        prctl(PR_SET_PDEATHSIG, SIGTERM);

    if (!counters_open(sheet)) {
        sheet->counter_error = errno;
        sheet->has_ended = true;
        return 0;
    }
    watch_start(sheet);
    tracer_prepare(sheet);

    sigset_t signals, blocked_before;
    sigfillset(&signals);
    sigdelset(&signals, SIGTSTP);
    sigprocmask(SIG_BLOCK, &signals, &blocked_before);
    signal(SIGCHLD, SIG_DFL);

    uint64_t start = now();
    pid_t command = fork();
    if (command < 0)
        return 1;
    if (command == 0)
        become_command(sheet, argv + 2, &blocked_before);
    tracer_seize(command);

    sheet->stop = supervise(sheet, command, &signals, start);
    sheet->wall_time = now() - start;

    sheet->leaves_more_than_files = is_sandboxed && (kill(-1, 0) == 0 || has_used_shared_memory());
    record_usage(sheet);
    watch_finish(sheet);
    if (!counters_read(sheet))
        sheet->counter_error = EBUSY;
    sheet->has_ended = true;
    return 0;
}
