/* waits.c - system calls that wait for a time, or with a signal mask of their own.
 *
 * They really wait. One that runs out moves the pinned clock on by exactly its time-out, and one
 * that is woken moves it not at all, so neither depends on how busy the machine is. While another
 * thread works, the clock is that one's to move, and a wait goes on until it has.
 *
 * A faster clock shortens them, so that a program which works while another thread or process
 * sleeps is seen to depend on the clock.
 */
#include "worker/translator/clock.h"

#include <linux/futex.h>

#include "worker/translator/ids.h"
#include "worker/translator/signals.h"
#include "worker/translator/syscalls.h"
#include "worker/translator/tasks.h"

#define NONE (-1)

/* In real time. A thread may seem to work while it waits inside the translator. */
#define MAX_OVERTIME BILLION
#define OVERTIME_STEP (BILLION / 1000)

typedef enum {
    MILLISECONDS,
    TIMESPEC,
    TIMEVAL
} Unit;

typedef struct {
    int timeout; /* Which argument holds it, or NONE. */
    Unit unit;
    long ran_out;      /* The result then. */
    bool is_deadline;  /* On the pinned clock. */
    int real_clock;    /* That the kernel takes a deadline to be on. */
    u64 time_left;     /* Where the program wants it, or 0. */
    bool always_tells; /* How much is left, and not only after a signal. */
} Wait;

/* NO_TIME if it waits without end, or if the kernel should refuse the time-out. */
static u64 timeout_of(const Call *call, const Wait *wait)
{
    u64 argument = call->arguments[wait->timeout];
    struct timespec time;

    if (wait->unit == MILLISECONDS)
        return (int)argument < 0 ? NO_TIME : (u64)(int)argument * (BILLION / 1000);
    if (!argument || !take(time, argument))
        return NO_TIME;

    if (wait->unit == TIMEVAL && time.tv_nsec >= 0)
        time = (struct timespec){ time.tv_sec + time.tv_nsec / 1000000,
                                  time.tv_nsec % 1000000 * 1000 };
    return is_valid_timespec(time) ? from_timespec(time) : NO_TIME;
}

static struct timespec in_unit(u64 time, Unit unit)
{
    struct timespec converted = to_timespec(time);

    if (unit == TIMEVAL)
        converted.tv_nsec /= 1000;
    return converted;
}

static bool does_another_work(const Thread *thread)
{
    for (int i = 0; i < thread_count; i++)
        if (thread_at(i) != thread && thread_at(i)->is_taken && !thread_at(i)->is_in_call)
            return true;
    return false;
}

static long wait_really(Thread *thread, Call *call, const Wait *wait, u64 duration)
{
    u64 now = wait->is_deadline ? clock_real(wait->real_clock) : 0;
    struct timespec real = in_unit(now + duration, wait->unit);

    call->arguments[wait->timeout] =
        wait->unit == MILLISECONDS ? duration / (BILLION / 1000) : (u64)&real;
    return call_for_program(thread, call);
}

/* A jump would pass for the working thread's instructions, whenever that one got no processor: Go's
 * runtime sleeps beside every benchmark. select cannot be made again, having cleared its sets. */
static long wait_overtime(Thread *thread, Call *call, const Wait *wait, u64 due)
{
    bool can_repeat = call->number != SYS_select && call->number != SYS_pselect6;
    long result = wait->ran_out;

    for (u64 spent = 0; can_repeat && spent < MAX_OVERTIME && result == wait->ran_out &&
                        clock_elapsed() < due && does_another_work(thread);
         spent += OVERTIME_STEP)
        result = wait_really(thread, call, wait, OVERTIME_STEP);
    return result;
}

static long wait_for(Thread *thread, Call *call, Wait wait)
{
    u64 timeout = timeout_of(call, &wait);
    if (timeout == NO_TIME || (!timeout && !wait.is_deadline))
        return call_for_program(thread, call);

    /* Without other threads the clock stands still meanwhile, and need only be read if it ran out.
     */
    u64 start = living_threads > 1 ? clock_elapsed() : NO_TIME;
    u64 duration = wait.is_deadline ? clock_time_until(timeout) : timeout;
    u64 real_start = clock_real(wait.real_clock);

    u64 least = wait.unit == MILLISECONDS ? BILLION / 1000 : 1;
    long result = wait_really(thread, call, &wait, clock_real_time_for(duration, least));
    if (result == wait.ran_out && start != NO_TIME)
        result = wait_overtime(thread, call, &wait, start + duration);

    u64 waited = result == wait.ran_out ? duration : 0;
    if (result == -EINTR)
        waited =
            MIN(duration, (clock_real(wait.real_clock) - real_start) * world->settings.clock_rate);
    if (waited)
        clock_end_wait((start == NO_TIME ? clock_elapsed() : start) + waited);

    struct timespec left = in_unit(duration - waited, wait.unit);
    if (wait.time_left && waited && (wait.always_tells || result == -EINTR))
        write_program(wait.time_left, &left, sizeof left);
    return result;
}

/* Makes the pointer at `mask` one that leaves faults unblocked. */
static long wait_with_mask(Thread *thread, Call *call, Wait wait, u64 *mask)
{
    Signals *signals = &thread->signals;
    u64 given = *mask, real;

    if (given && take(real, given)) {
        signals->waiting_mask = real;
        signals->has_waiting_mask = true;
        real &= ~FAULT_SIGNALS;
        *mask = (u64)&real;
    }

    long result =
        wait.timeout == NONE ? call_for_program(thread, call) : wait_for(thread, call, wait);
    *mask = given;
    if (result != -EINTR || !thread->attention)
        signals->has_waiting_mask = false;
    return result;
}

static Wait relative(int timeout, Unit unit, long ran_out)
{
    return (Wait){ timeout, unit, ran_out, .real_clock = CLOCK_MONOTONIC };
}

static Wait telling(const Call *call, int timeout, Unit unit)
{
    Wait wait = relative(timeout, unit, 0);
    wait.time_left = call->arguments[timeout];
    wait.always_tells = true;
    return wait;
}

static Wait until(int timeout, long ran_out, int real_clock)
{
    return (Wait){ timeout, TIMESPEC, ran_out, .is_deadline = true, .real_clock = real_clock };
}

long on_sleep(Thread *thread, Call *call)
{
    if (call->number == SYS_nanosleep)
        *call = (Call){ SYS_clock_nanosleep,
                        { CLOCK_MONOTONIC, 0, call->arguments[0], call->arguments[1] } };

    int clock = (int)call->arguments[0];
    if (clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID)
        refuse("the program sleeps on a clock of processor time");
    if (call->arguments[1] & TIMER_ABSTIME)
        return wait_for(thread, call, until(2, 0, clock));

    Wait wait = relative(2, TIMESPEC, 0);
    wait.time_left = call->arguments[3];
    return wait_for(thread, call, wait);
}

static long on_pselect(Thread *thread, Call *call)
{
    u64 mask_and_size[2] = { 0 };

    if (call->arguments[5] && take(mask_and_size, call->arguments[5]))
        call->arguments[5] = (u64)mask_and_size;
    return wait_with_mask(thread, call, telling(call, 4, TIMESPEC), mask_and_size);
}

long on_wait(Thread *thread, Call *call)
{
    u64 *arguments = call->arguments;

    switch (call->number) {
    case SYS_poll:
        return wait_for(thread, call, relative(2, MILLISECONDS, 0));
    case SYS_ppoll:
        return wait_with_mask(thread, call, telling(call, 2, TIMESPEC), &arguments[3]);
    case SYS_select:
        return wait_for(thread, call, telling(call, 4, TIMEVAL));
    case SYS_pselect6:
        return on_pselect(thread, call);
    case SYS_epoll_wait:
        return wait_for(thread, call, relative(3, MILLISECONDS, 0));
    case SYS_epoll_pwait:
        return wait_with_mask(thread, call, relative(3, MILLISECONDS, 0), &arguments[4]);
    case SYS_epoll_pwait2:
        return wait_with_mask(thread, call, relative(3, TIMESPEC, 0), &arguments[4]);
    case SYS_rt_sigsuspend:
        return wait_with_mask(thread, call, (Wait){ NONE }, &arguments[0]);
    case SYS_semtimedop:
        return wait_for(thread, call, relative(3, TIMESPEC, -EAGAIN));
    default: /* The message queues. */
        return wait_for(thread, call, until(4, -ETIMEDOUT, CLOCK_REALTIME));
    }
}

long on_rt_sigtimedwait(Thread *thread, Call *call)
{
    u64 wanted, destination = call->arguments[1];
    siginfo_t info;

    if (!take(wanted, call->arguments[0]))
        return -EFAULT;

    wanted &= ~SIGNAL_BIT(SIGSEGV); /* Or it could take the translator's requests. */
    call->arguments[0] = (u64)&wanted;
    call->arguments[1] = (u64)&info;

    long result = wait_for(thread, call, relative(2, TIMESPEC, -EAGAIN));
    if (result <= 0 || !destination)
        return result;

    ids_pin_sender(&info);
    return give(destination, info) ?: result;
}

long futex_wait_until(Thread *thread, Call *call)
{
    bool is_wall_time = call->arguments[1] & FUTEX_CLOCK_REALTIME;
    return wait_for(thread, call,
                    until(3, -ETIMEDOUT, is_wall_time ? CLOCK_REALTIME : CLOCK_MONOTONIC));
}

long on_futex(Thread *thread, Call *call)
{
    switch ((int)call->arguments[1] & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
        return wait_for(thread, call, relative(3, TIMESPEC, -ETIMEDOUT));
    case FUTEX_WAIT_BITSET:
        return futex_wait_until(thread, call);
    case FUTEX_LOCK_PI:
    case FUTEX_LOCK_PI2:
    case FUTEX_TRYLOCK_PI:
        return futex_lock_owned(thread, call);
    case FUTEX_UNLOCK_PI:
        return futex_unlock_owned(thread, call->arguments[0]);
    case FUTEX_WAIT_REQUEUE_PI:
    case FUTEX_CMP_REQUEUE_PI:
        return -ENOSYS;
    default:
        return call_for_program(thread, call);
    }
}
