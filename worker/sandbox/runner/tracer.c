/* tracer.c - keep the trail of a command that runs natively.
 *
 * A seccomp filter stops it, through ptrace, only at calls that take a path. Seccomp's own
 * notifications would be quicker, but a signal makes those calls fail with EINTR, as no shell
 * expects.
 */
#include "worker/sandbox/runner/runner.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

/* On any other, every call is a foreign one. */
#ifdef __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define OPTIONS                                                                               \
    (PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
     PTRACE_O_TRACEEXEC)

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define IF(test, value, skipped) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, skipped)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

typedef struct sock_filter Rule;

static Trail *trail;
static int line[2]; /* The runner's end, and the command's. */

long trail_system_call(long number, long a, const void *b, void *c, long d)
{
    long result = syscall(number, a, b, c, d);
    return result < 0 ? -errno : result;
}

static bool install_filter(void)
{
    static const Rule opening[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
        STOP,
        LOAD(nr),
        IF(BPF_JGE, TRAIL_UNKNOWN_CALLS, 1),
        STOP,
        IF(BPF_JEQ, SYS_clone, 4),
        LOAD(args[0]),
        IF(BPF_JSET, CLONE_UNTRACED, 1),
        STOP,
        ALLOW,
    };
    Rule rules[2 * TRAIL_UNKNOWN_CALLS], *next = mempcpy(rules, opening, sizeof opening);

    for (int number = 0; number < TRAIL_UNKNOWN_CALLS; number++) {
        if (trail_follows(number) || number == SYS_ptrace) {
            *next++ = (Rule)IF(BPF_JEQ, number, 1);
            *next++ = (Rule)STOP;
        }
    }
    *next++ = (Rule)ALLOW;

    /* Some kernels would otherwise slow the command down against speculation. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &(struct sock_fprog){ next - rules, rules }) == 0;
}

void tracer_prepare(Sheet *sheet)
{
    trail = sheet_trail(sheet);
    if (trail && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) != 0) {
        trail->is_unsure = true;
        trail = NULL;
    }
}

void tracer_submit(void)
{
    if (!trail)
        return;

    bool is_traced = false;
    prctl(PR_SET_DUMPABLE, 1);
    if (write(line[1], "", 1) != 1 || read(line[1], &is_traced, 1) != 1 || !is_traced ||
        !install_filter())
        trail->is_unsure = true;
}

void tracer_seize(pid_t command)
{
    if (!trail)
        return;

    close(line[1]);
    bool is_traced =
        read(line[0], &(char){ 0 }, 1) == 1 && ptrace(PTRACE_SEIZE, command, 0, OPTIONS) == 0;
    send(line[0], &is_traced, 1, MSG_NOSIGNAL);
    close(line[0]);
}

/* In pieces, since the page after the text may be missing, and most texts are short. */
static bool read_text(const Tracker *tracker, char text[TRAIL_PATH_SIZE], uint64_t address)
{
    for (size_t length = 0, size; length < TRAIL_PATH_SIZE; length += size) {
        size = 512 - (address + length) % 512;
        size = size < TRAIL_PATH_SIZE - length ? size : TRAIL_PATH_SIZE - length;

        struct iovec ours = { text + length, size }, theirs = { (char *)address + length, size };
        if (process_vm_readv(tracker->thread, &ours, 1, &theirs, 1, 0) < 0) {
            if (errno != EFAULT && errno != ESRCH)
                trail->is_unsure = true;
            return false;
        }
        if (memchr(text + length, '\0', size))
            return true;
    }
    return false;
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
        trail_note_call(&(Tracker){ trail, thread, read_text }, number, call.seccomp.args);
}

void tracer_resume(pid_t thread, int status)
{
    int event = status >> 16, signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP)
        note_call(thread);

    bool was_told_to_stop = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    ptrace(was_told_to_stop ? PTRACE_LISTEN : PTRACE_CONT, thread, 0, event ? 0 : signal);
}
