/* listener.c - answer the filter's notifications, which are much quicker than stops under ptrace:
 * the kernel hands the processor straight to us and back. */
#include "worker/sandbox/runner/runner.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

#ifdef __x86_64__

/* From Linux 6.6 on. */
#define SET_FLAGS SECCOMP_IOW(4, __u64)
#define WAKES_ON_THE_SAME_CPU 1

/* The kernel's own results: restart if the handler asks for that, and restart in any case. */
#define MAY_RESTART (-512ULL)
#define MUST_RESTART (-513ULL)

static bool is_deserted(int listener)
{
    struct pollfd state = { listener, 0, 0 };
    return poll(&state, 1, 0) > 0;
}

static void *serve(void *data)
{
    int listener = (int)(intptr_t)data;
    ioctl(listener, SET_FLAGS, WAKES_ON_THE_SAME_CPU);

    for (;;) {
        struct seccomp_notif call = { 0 };
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) {
            if (is_deserted(listener))
                return NULL;
            continue;
        }

        tracer_note((pid_t)call.pid, call.data.nr, (const uint64_t *)call.data.args);
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND,
              &(struct seccomp_notif_resp){ .id = call.id,
                                            .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE });
    }
}

static int take_descriptor(pid_t process, int descriptor)
{
    int handle = (int)syscall(SYS_pidfd_open, process, 0);
    int copy = (int)syscall(SYS_pidfd_getfd, handle, descriptor, 0);
    close(handle);
    return copy;
}

bool listener_can_serve(pid_t command)
{
    return close(take_descriptor(command, STDERR_FILENO)) == 0;
}

bool listener_start(pid_t command, int descriptor)
{
    intptr_t listener = take_descriptor(command, descriptor);
    pthread_t thread;
    return listener >= 0 && pthread_create(&thread, NULL, serve, (void *)listener) == 0;
}

/* That is the one opening which really waits. */
static bool opens_a_pipe(pid_t thread, const struct user_regs_struct *registers)
{
    bool has_folder = registers->orig_rax == SYS_openat;
    char name[TRAIL_PATH_SIZE], path[2 * TRAIL_PATH_SIZE];
    if ((!has_folder && registers->orig_rax != SYS_open) ||
        !tracer_read_text(thread, name, has_folder ? registers->rsi : registers->rdi))
        return false;

    if (has_folder && (int)registers->rdi != AT_FDCWD && *name != '/')
        snprintf(path, sizeof path, "/proc/%d/fd/%d/%s", thread, (int)registers->rdi, name);
    else
        snprintf(path, sizeof path, "/proc/%d/%s/%s", thread, *name == '/' ? "root" : "cwd", name);

    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

void listener_forgive_signal(pid_t thread)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, thread, 0, &registers) != 0 || registers.rax != MAY_RESTART ||
        !filter_notifies(registers.orig_rax) || opens_a_pipe(thread, &registers))
        return;

    registers.rax = MUST_RESTART;
    ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

#endif
