/* syscalls.h - the program's system calls. Most go straight to the kernel. */
#pragma once

#include "worker/translator/thread.h"

typedef enum {
    CALL_DONE,
    CALL_REPEATS,   /* It ran, was interrupted, and runs again after the handler. */
    CALL_POSTPONED, /* A signal came first, so it did not run. */
} Outcome;

/* Carries out the call in the thread's registers. */
Outcome syscall_run(Thread *thread);

/* For a call that could block. It may give CALL_NOT_STARTED or CALL_RESTARTS. */
long call_for_program(Thread *thread, const Call *call);

long call_directly(const Call *call);

/* looks.c: before the call runs. */
void looks_note_call(const Thread *thread, const Call *call);

/* A handler gives the call's result, and may change the call. */
typedef long Handler(Thread *thread, Call *call);

/* memory.c; all but on_madvise need the lock. */
Handler on_mmap, on_munmap, on_mprotect, on_mremap, on_brk, on_shmat, on_shmdt, on_madvise;

/* signals.c, frames.c */
Handler on_rt_sigaction, on_rt_sigprocmask, on_rt_sigpending, on_sigaltstack, on_rt_sigreturn;

/* tasks.c, futexes.c, exec.c */
Handler on_clone, on_exit_call, on_set_tid_address, on_set_robust_list, on_exec;

/* ids.c */
Handler on_getpid, on_id_in_first, on_id_in_first_two, on_id_in_second, on_id_in_result, on_kill,
    on_pidfd_send_signal, on_wait4, on_waitid, on_ioctl, on_fcntl, on_getsockopt, on_capabilities;

/* clock.c, waits.c, timers.c */
Handler on_clock_gettime, on_clock_getres, on_gettimeofday, on_time, on_times, on_getrusage;
Handler on_sleep, on_wait, on_rt_sigtimedwait, on_futex;
Handler on_alarm, on_setitimer, on_timer_create, on_timer_settime, on_timer_delete;

/* random.c */
Handler on_getrandom, on_read, on_readv, on_splice, on_close;

/* machine.c */
Handler on_sched_getaffinity, on_sched_setaffinity, on_getcpu, on_sysinfo, on_limit, on_prctl,
    on_arch_prctl;

/* paths.c */
Handler on_open, on_readlink, on_path;
