/* syscalls.c - which system calls the translator takes part in, and how the rest are passed on. */
#include "worker/translator/syscalls.h"

#include "worker/translator/cache.h"
#include "worker/translator/switch.h"

#define X32_CALL 0x40000000

/* Newer than some systems' headers. */
enum {
    MAP_SHADOW_STACK = 453,
    FUTEX_WAKE_2,
    FUTEX_WAIT_2,
    FUTEX_REQUEUE_2
};

long call_directly(const Call *call)
{
    const u64 *given = call->arguments;
    return system_call(call->number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

long call_for_program(Thread *thread, const Call *call)
{
    const Signals *signals = &thread->signals;
    thread->is_in_call = true;
    long result = call_interruptibly(call);

    /* The kernel may have met a page that the translator protects. */
    if (result == -EFAULT && guards_lift(0, OWN_START))
        result = call_interruptibly(call);
    thread->is_in_call = false;

    /* The program must not see a summons that came late. */
    bool was_interrupted = result == -EINTR || result == CALL_RESTARTS;
    if (was_interrupted && thread->attention && !signals->held_count && call->number != SYS_close)
        return CALL_NOT_STARTED;
    return result;
}

/* Programs do without these. Each would get past the pinning or the translation. */
static long deny(Thread *thread, Call *call)
{
    return -ENOSYS;
}

static long pretend(Thread *thread, Call *call)
{
    return 0;
}

static long on_unsupported(Thread *thread, Call *call)
{
    refuse(call->number == SYS_ptrace ? "the program calls ptrace"
                                      : "the program calls modify_ldt");
}

static const struct {
    Handler *handle;
    bool needs_lock;
} handlers[] = {
    [SYS_mmap] = { on_mmap, true },
    [SYS_munmap] = { on_munmap, true },
    [SYS_mprotect] = { on_mprotect, true },
    [SYS_pkey_mprotect] = { on_mprotect, true },
    [SYS_mremap] = { on_mremap, true },
    [SYS_brk] = { on_brk, true },
    [SYS_shmat] = { on_shmat, true },
    [SYS_shmdt] = { on_shmdt, true },
    [SYS_madvise] = { on_madvise },
    [SYS_mlockall] = { pretend },

    [SYS_rt_sigaction] = { on_rt_sigaction },
    [SYS_rt_sigprocmask] = { on_rt_sigprocmask },
    [SYS_rt_sigpending] = { on_rt_sigpending },
    [SYS_rt_sigreturn] = { on_rt_sigreturn },
    [SYS_sigaltstack] = { on_sigaltstack },

    [SYS_clone] = { on_clone },
    [SYS_fork] = { on_clone },
    [SYS_vfork] = { on_clone },
    [SYS_exit] = { on_exit_call },
    [SYS_exit_group] = { on_exit_call },
    [SYS_execve] = { on_exec },
    [SYS_execveat] = { on_exec },
    [SYS_set_tid_address] = { on_set_tid_address },
    [SYS_set_robust_list] = { on_set_robust_list },

    [SYS_getpid] = { on_getpid },
    [SYS_gettid] = { on_getpid },
    [SYS_getppid] = { on_id_in_result },
    [SYS_getpgrp] = { on_id_in_result },
    [SYS_getpgid] = { on_id_in_result },
    [SYS_getsid] = { on_id_in_result },
    [SYS_setsid] = { on_id_in_result },
    [SYS_setpgid] = { on_id_in_first_two },
    [SYS_kill] = { on_kill },
    [SYS_tkill] = { on_kill },
    [SYS_tgkill] = { on_kill },
    [SYS_rt_sigqueueinfo] = { on_id_in_first },
    [SYS_rt_tgsigqueueinfo] = { on_id_in_first_two },
    [SYS_wait4] = { on_wait4 },
    [SYS_waitid] = { on_waitid },
    [SYS_pidfd_send_signal] = { on_pidfd_send_signal },
    [SYS_pidfd_open] = { on_id_in_first },
    [SYS_get_robust_list] = { on_id_in_first },
    [SYS_process_vm_readv] = { on_id_in_first },
    [SYS_process_vm_writev] = { on_id_in_first },
    [SYS_sched_getparam] = { on_id_in_first },
    [SYS_sched_setparam] = { on_id_in_first },
    [SYS_sched_getscheduler] = { on_id_in_first },
    [SYS_sched_setscheduler] = { on_id_in_first },
    [SYS_sched_getattr] = { on_id_in_first },
    [SYS_sched_setattr] = { on_id_in_first },
    [SYS_sched_rr_get_interval] = { on_id_in_first },
    [SYS_getpriority] = { on_id_in_second },
    [SYS_setpriority] = { on_id_in_second },
    [SYS_ioprio_get] = { on_id_in_second },
    [SYS_ioprio_set] = { on_id_in_second },
    [SYS_perf_event_open] = { on_id_in_second },
    [SYS_ioctl] = { on_ioctl },
    [SYS_fcntl] = { on_fcntl },
    [SYS_getsockopt] = { on_getsockopt },
    [SYS_capget] = { on_capabilities },
    [SYS_capset] = { on_capabilities },

    [SYS_clock_gettime] = { on_clock_gettime },
    [SYS_clock_getres] = { on_clock_getres },
    [SYS_gettimeofday] = { on_gettimeofday },
    [SYS_time] = { on_time },
    [SYS_times] = { on_times },
    [SYS_getrusage] = { on_getrusage },

    [SYS_nanosleep] = { on_sleep },
    [SYS_clock_nanosleep] = { on_sleep },
    [SYS_poll] = { on_wait },
    [SYS_ppoll] = { on_wait },
    [SYS_select] = { on_wait },
    [SYS_pselect6] = { on_wait },
    [SYS_epoll_wait] = { on_wait },
    [SYS_epoll_pwait] = { on_wait },
    [SYS_epoll_pwait2] = { on_wait },
    [SYS_rt_sigsuspend] = { on_wait },
    [SYS_semtimedop] = { on_wait },
    [SYS_mq_timedsend] = { on_wait },
    [SYS_mq_timedreceive] = { on_wait },
    [SYS_rt_sigtimedwait] = { on_rt_sigtimedwait },
    [SYS_futex] = { on_futex },

    [SYS_alarm] = { on_alarm },
    [SYS_setitimer] = { on_setitimer },
    [SYS_timer_create] = { on_timer_create },
    [SYS_timer_settime] = { on_timer_settime },
    [SYS_timerfd_settime] = { on_timer_settime },
    [SYS_timer_delete] = { on_timer_delete },

    [SYS_getrandom] = { on_getrandom },
    [SYS_read] = { on_read },
    [SYS_pread64] = { on_read },
    [SYS_readv] = { on_readv },
    [SYS_preadv] = { on_readv },
    [SYS_preadv2] = { on_readv },
    [SYS_sendfile] = { on_splice },
    [SYS_splice] = { on_splice },
    [SYS_close] = { on_close },
    [SYS_close_range] = { on_close },
    [SYS_dup2] = { on_close },
    [SYS_dup3] = { on_close },

    [SYS_sched_getaffinity] = { on_sched_getaffinity },
    [SYS_sched_setaffinity] = { on_sched_setaffinity },
    [SYS_getcpu] = { on_getcpu },
    [SYS_sysinfo] = { on_sysinfo },
    [SYS_setrlimit] = { on_limit },
    [SYS_prlimit64] = { on_limit },
    [SYS_prctl] = { on_prctl },
    [SYS_arch_prctl] = { on_arch_prctl },

    [SYS_open] = { on_open },
    [SYS_openat] = { on_open },
    [SYS_readlink] = { on_readlink },
    [SYS_readlinkat] = { on_readlink },
    [SYS_stat] = { on_path },
    [SYS_lstat] = { on_path },
    [SYS_access] = { on_path },
    [SYS_chdir] = { on_path },
    [SYS_newfstatat] = { on_path },
    [SYS_statx] = { on_path },
    [SYS_faccessat] = { on_path },
    [SYS_faccessat2] = { on_path },

    [SYS_clone3] = { deny },
    [SYS_rseq] = { deny },
    [SYS_openat2] = { deny },
    [SYS_io_uring_setup] = { deny },
    [SYS_futex_waitv] = { deny },
    [FUTEX_WAKE_2] = { deny },
    [FUTEX_WAIT_2] = { deny },
    [FUTEX_REQUEUE_2] = { deny },
    [MAP_SHADOW_STACK] = { deny },
    [SYS_ptrace] = { on_unsupported },
    [SYS_modify_ldt] = { on_unsupported },
};

static long handle(Thread *thread, Call *call)
{
    u64 number = call->number;

    if (thread->attention)
        return CALL_NOT_STARTED;
    if (number >= X32_CALL)
        return -ENOSYS;

    if (number >= LENGTH(handlers) || handlers[number].handle != deny)
        looks_note_call(thread, call);
    if (number >= LENGTH(handlers) || !handlers[number].handle)
        return call_for_program(thread, call);
    if (!handlers[number].needs_lock)
        return handlers[number].handle(thread, call);

    lock(&translator_lock);
    long result = handlers[number].handle(thread, call);
    unlock(&translator_lock);
    return result;
}

Outcome syscall_run(Thread *thread)
{
    u64 *registers = thread->registers;
    u64 number = (u32)registers[RAX], pc = thread->pc;
    Call call = { (long)number,
                  { registers[RDI], registers[RSI], registers[RDX], registers[R10], registers[R8],
                    registers[R9] } };

    registers[RCX] = pc;
    registers[R11] = thread->flags;
    long result = handle(thread, &call);

    /* A handler's return restores RAX, which may hold any value. */
    if (number != SYS_rt_sigreturn || thread->pc == pc) {
        if (result == CALL_NOT_STARTED)
            return CALL_POSTPONED;
        if (result == CALL_RESTARTS)
            return CALL_REPEATS;
    }
    registers[RAX] = result;
    return CALL_DONE;
}
