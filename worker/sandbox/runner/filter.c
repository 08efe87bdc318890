/* filter.c - the seccomp filter that holds a command at each system call that bears on its trail.
 */
#include "worker/sandbox/runner/runner.h"

#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A connection may really be waited for, and a signal must then interrupt it. */
bool filter_notifies(uint64_t number)
{
    return number < TRAIL_UNKNOWN_CALLS && trail_follows(number) && number != SYS_connect &&
           number != SYS_io_uring_enter;
}

int filter_install(bool notifies)
{
    static const Rule opening[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
        RETURN(SECCOMP_RET_TRACE),
        LOAD(nr),
        IF(BPF_JGE, TRAIL_UNKNOWN_CALLS, 1),
        RETURN(SECCOMP_RET_TRACE),
        IF(BPF_JEQ, SYS_clone, 4),
        LOAD(args[0]),
        IF(BPF_JSET, CLONE_UNTRACED, 1),
        RETURN(SECCOMP_RET_TRACE),
        RETURN(SECCOMP_RET_ALLOW),
    };
    Rule rules[2 * TRAIL_UNKNOWN_CALLS], *next = mempcpy(rules, opening, sizeof opening);

    for (int number = 0; number < TRAIL_UNKNOWN_CALLS; number++) {
        if (trail_follows(number) || number == SYS_ptrace) {
            *next++ = (Rule)IF(BPF_JEQ, number, 1);
            *next++ = (Rule)RETURN(notifies && filter_notifies(number) ? SECCOMP_RET_USER_NOTIF
                                                                       : SECCOMP_RET_TRACE);
        }
    }
    *next++ = (Rule)RETURN(SECCOMP_RET_ALLOW);

    /* Some kernels would otherwise slow the command down against speculation. */
    int flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW | (notifies ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,
                        &(struct sock_fprog){ next - rules, rules });
}
