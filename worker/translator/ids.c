/* ids.c - translate ids in the system calls that take or give them. */
#include "worker/translator/ids.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "worker/translator/clock.h"
#include "worker/translator/random.h"
#include "worker/translator/signals.h"
#include "worker/translator/syscalls.h"

static int first_id(void)
{
    static int first;
    return first ?: (first = 5000000 + (int)luck_below(LUCK_IDS, 3000000));
}

int id_new(void)
{
    u32 index = world->task_count++;
    if (index >= MAX_TASKS)
        refuse("the command starts more than a million processes and threads");
    return first_id() + (int)index;
}

Task *task_of(int pinned)
{
    u32 index = (u32)pinned - first_id();
    return index < MIN(world->task_count, MAX_TASKS) ? &world->tasks[index] : NULL;
}

void id_bind(int pinned, int real)
{
    task_of(pinned)->real_id = real;
    world->pinned_ids[real] = pinned;
}

void ids_start(void)
{
    /* Each takes an id even if they coincide, so that later ids do not depend on that. */
    const long real[] = { sys(SYS_getsid, 0), sys(SYS_getpgid, 0), sys(SYS_getppid),
                          sys(SYS_getpid) };

    for (size_t i = 0; i < LENGTH(real); i++) {
        int pinned = id_new();
        if (real[i] > 0)
            id_bind(pinned, (int)real[i]);
    }
}

int id_to_real(int pinned)
{
    const Task *task = task_of(pinned < 0 ? (int)-(u32)pinned : pinned);
    return !task || !task->real_id ? pinned : pinned < 0 ? -task->real_id : task->real_id;
}

int id_to_pinned(int real)
{
    u32 magnitude = real < 0 ? -(u32)real : (u32)real;
    int pinned = magnitude < MAX_REAL_ID ? world->pinned_ids[magnitude] : 0;
    return !pinned ? real : real < 0 ? -pinned : pinned;
}

void ids_pin_sender(siginfo_t *info)
{
    if (info->si_signo == SIGCHLD && info->si_code > 0)
        info->si_utime = info->si_stime = 0;
    else if (info->si_code > 0 || info->si_code == SI_TIMER || info->si_code == SI_SIGIO)
        return;
    info->si_pid = id_to_pinned(info->si_pid);
}

static void make_real(u64 *argument)
{
    *argument = id_to_real((int)*argument);
}

static long pin_result(long result)
{
    return result > 0 ? id_to_pinned((int)result) : result;
}

long on_getpid(Thread *thread, Call *call)
{
    return call->number == SYS_getpid ? thread->process_id : thread->id;
}

long on_id_in_first(Thread *thread, Call *call)
{
    make_real(&call->arguments[0]);
    return call_for_program(thread, call);
}

long on_id_in_first_two(Thread *thread, Call *call)
{
    make_real(&call->arguments[1]);
    return on_id_in_first(thread, call);
}

/* The first argument says whether the second is a process, a group or a user. */
long on_id_in_second(Thread *thread, Call *call)
{
    make_real(&call->arguments[1]);
    return call_for_program(thread, call);
}

long on_id_in_result(Thread *thread, Call *call)
{
    return pin_result(on_id_in_first(thread, call));
}

static void request_kill_of_group(const Thread *thread, long group)
{
    for (u32 i = 0; i < MIN(world->task_count, MAX_TASKS); i++) {
        const Task *task = &world->tasks[i];
        if (task->is_running_process && task->real_id != thread->real_process_id &&
            sys(SYS_getpgid, task->real_id) == group)
            signals_request_kill(task->real_id);
    }

    if (sys(SYS_getpgid, 0) == group)
        signals_request_kill(thread->real_process_id);
}

/* SIGKILL would take a process's count with it, so the command's own are asked to die. */
long on_kill(Thread *thread, Call *call)
{
    int target = (int)call->arguments[0], real = id_to_real(target);
    bool names_thread = call->number == SYS_tgkill;

    if (call->arguments[1 + names_thread] != SIGKILL)
        return names_thread ? on_id_in_first_two(thread, call) : on_id_in_first(thread, call);

    if (task_of(target) && task_of(target)->is_running_process)
        return signals_request_kill(real);

    if (target == 0 || (target < 0 && real != target)) {
        request_kill_of_group(thread, target ? -real : sys(SYS_getpgid, 0));
        return sys(SYS_kill, real, 0);
    }
    return names_thread ? on_id_in_first_two(thread, call) : on_id_in_first(thread, call);
}

long on_pidfd_send_signal(Thread *thread, Call *call)
{
    int descriptor = (int)call->arguments[0];
    siginfo_t info;

    bool kills_child = call->arguments[1] == SIGKILL && sys(SYS_waitid, P_PIDFD, descriptor, &info,
                                                            WEXITED | WNOHANG | WNOWAIT) == 0;
    return kills_child ? signals_request_kill_by_descriptor(descriptor)
                       : call_for_program(thread, call);
}

static long collect(int pinned, bool has_ended, u64 usage)
{
    const Task *task = task_of(pinned);
    Times times = task && has_ended ? task->times : (Times){ 0 };

    if (has_ended)
        clock_collect_child(times);
    return usage ? clock_give_usage(usage, times.cpu + times.children_cpu) : 0;
}

long on_wait4(Thread *thread, Call *call)
{
    u64 destination = call->arguments[1];
    int status;

    call->arguments[1] = (u64)&status;
    long child = pin_result(on_id_in_first(thread, call));
    if (child <= 0)
        return child;

    if (destination && give(destination, status) < 0)
        return -EFAULT;
    return collect((int)child, WIFEXITED(status) || WIFSIGNALED(status), call->arguments[3])
               ?: child;
}

long on_waitid(Thread *thread, Call *call)
{
    u64 destination = call->arguments[2];
    siginfo_t info = { 0 };

    call->arguments[2] = (u64)&info;
    long result = on_id_in_second(thread, call);
    if (result < 0)
        return result;

    ids_pin_sender(&info);
    if (destination && give(destination, info) < 0)
        return -EFAULT;

    bool has_ended = info.si_code <= CLD_DUMPED && !(call->arguments[3] & WNOWAIT);
    return info.si_pid ? collect(info.si_pid, has_ended, call->arguments[4]) : 0;
}

static void pin_in_memory(u64 address)
{
    int id;
    if (take(id, address)) {
        id = id_to_pinned(id);
        write_program(address, &id, sizeof id);
    }
}

long on_ioctl(Thread *thread, Call *call)
{
    u32 request = call->arguments[1];
    int group;

    if (request == TIOCSPGRP && take(group, call->arguments[2])) {
        group = id_to_real(group);
        call->arguments[2] = (u64)&group;
    }

    long result = call_for_program(thread, call);
    if (result == 0 && (request == TIOCGPGRP || request == TIOCGSID))
        pin_in_memory(call->arguments[2]);
    return result;
}

long on_fcntl(Thread *thread, Call *call)
{
    int command = (int)call->arguments[1];
    struct f_owner_ex owner;

    if (command == F_SETOWN)
        make_real(&call->arguments[2]);
    if (command == F_SETOWN_EX && take(owner, call->arguments[2])) {
        owner.pid = id_to_real(owner.pid);
        call->arguments[2] = (u64)&owner;
    }

    long result = call_for_program(thread, call);
    if (result == 0 && command == F_GETOWN_EX)
        pin_in_memory(call->arguments[2] + offsetof(struct f_owner_ex, pid));
    if (result == 0 && command == F_GETLK)
        pin_in_memory(call->arguments[2] + offsetof(struct flock, l_pid));
    return command == F_GETOWN ? pin_result(result) : result;
}

long on_getsockopt(Thread *thread, Call *call)
{
    long result = call_for_program(thread, call);

    if (result == 0 && call->arguments[1] == SOL_SOCKET && call->arguments[2] == SO_PEERCRED)
        pin_in_memory(call->arguments[3]);
    return result;
}

long on_capabilities(Thread *thread, Call *call)
{
    struct {
        u32 version;
        int id;
    } header;

    if (take(header, call->arguments[0]) && task_of(header.id)) {
        header.id = id_to_real(header.id);
        call->arguments[0] = (u64)&header;
    }
    return call_for_program(thread, call);
}
