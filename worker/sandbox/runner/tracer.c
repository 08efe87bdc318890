/* tracer.c - keep the trail of a command that runs natively.
 *
 * A filter holds the command only at calls that take a path. The listener answers most of those;
 * the others, or all where it cannot, come here as stops under ptrace.
 */
#include "worker/sandbox/runner/runner.h"

#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPTIONS                                                                               \
    (PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
     PTRACE_O_TRACEEXEC)

typedef enum {
    MEANS_NONE,
    MEANS_STOPS,
    MEANS_LISTENER,
} Means;

static Trail *trail;
static int line[2]; /* The runner's end, and the command's. */

long trail_system_call(long number, long a, const void *b, void *c, long d)
{
    long result = syscall(number, a, b, c, d);
    return result < 0 ? -errno : result;
}

void tracer_prepare(Sheet *sheet)
{
    trail = sheet_trail(sheet);
    if (trail && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        trail->is_unsure = true;
        trail = NULL;
    }
}

static void say(int end, int number)
{
    send(end, &number, sizeof number, MSG_NOSIGNAL);
}

static int hear(int end)
{
    int number;
    return recv(end, &number, sizeof number, MSG_WAITALL) == sizeof number ? number : -1;
}

void tracer_submit(void)
{
    if (!trail)
        return;

    close(line[0]);
    prctl(PR_SET_DUMPABLE, 1);
    say(line[1], 0);

    /* A container may have a listener already, and there can be only one. */
    int means = hear(line[1]), listener = means == MEANS_LISTENER ? filter_install(true) : -1;
    if (listener < 0 && (means <= MEANS_NONE || filter_install(false) < 0))
        trail->is_unsure = true;

    say(line[1], listener);
    hear(line[1]);
}

void tracer_seize(pid_t command)
{
    if (!trail)
        return;

    close(line[1]);
    bool is_traced = hear(line[0]) == 0 && ptrace(PTRACE_SEIZE, command, 0, OPTIONS) == 0;
    say(line[0], !is_traced                    ? MEANS_NONE
                 : listener_can_serve(command) ? MEANS_LISTENER
                                               : MEANS_STOPS);

    int listener = hear(line[0]);
    if (listener >= 0 && !listener_start(command, listener)) {
        trail->is_unsure = trail->was_disturbed = true;
        kill(command, SIGKILL);
    }
    close(line[0]);
}

/* In pieces, since the page after the text may be missing, and most texts are short. */
bool tracer_read_text(pid_t thread, char text[TRAIL_PATH_SIZE], uint64_t address)
{
    for (size_t length = 0, size; length < TRAIL_PATH_SIZE; length += size) {
        size = 512 - (address + length) % 512;
        size = size < TRAIL_PATH_SIZE - length ? size : TRAIL_PATH_SIZE - length;

        struct iovec ours = { text + length, size }, theirs = { (char *)address + length, size };
        if (process_vm_readv(thread, &ours, 1, &theirs, 1, 0) < 0) {
            if (errno != EFAULT && errno != ESRCH)
                trail->is_unsure = true;
            return false;
        }
        if (memchr(text + length, '\0', size))
            return true;
    }
    return false;
}

static bool read_text(const Tracker *tracker, char text[TRAIL_PATH_SIZE], uint64_t address)
{
    return tracer_read_text(tracker->thread, text, address);
}

/* A program in the checkout may be anything, whatever its name. */
static bool only_glances(const Tracker *tracker)
{
    char link[32], program[TRAIL_PATH_SIZE] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", tracker->thread);
    const char *name =
        readlink(link, program, sizeof program - 1) > 0 ? strrchr(program, '/') : NULL;
    return name && fnmatch("/tare/src/*", program, 0) != 0 &&
           (strcmp(name, "/cargo") == 0 || strcmp(name, "/cmake") == 0);
}

void tracer_note(pid_t thread, uint64_t number, const uint64_t *arguments)
{
    Tracker tracker = { trail, thread, read_text, NULL,
                        trail->marks_glances ? only_glances : NULL };
    trail_note_call(&tracker, number, arguments);
    sessions_note(&tracker, number, arguments);
}

static void note_call(pid_t thread)
{
    struct __ptrace_syscall_info call;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof call, &call) < 0) {
        if (errno != ESRCH)
            trail->is_unsure = true;
        return;
    }

    /* A process has one tracer at most. */
    uint64_t number = call.seccomp.nr;
    if (call.arch != OWN_ARCHITECTURE)
        trail->is_unsure = true;
    else if (number == SYS_ptrace || number == SYS_clone)
        trail->is_unsure = trail->was_disturbed = true;
    else if (trail_follows(number))
        tracer_note(thread, number, call.seccomp.args);
}

void tracer_resume(pid_t thread, int status)
{
    int event = status >> 16, signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP)
        note_call(thread);
    else if (event == 0)
        listener_forgive_signal(thread);

    bool was_told_to_stop = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    ptrace(was_told_to_stop ? PTRACE_LISTEN : PTRACE_CONT, thread, 0, event ? 0 : signal);
}
