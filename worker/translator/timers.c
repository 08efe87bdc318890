/* timers.c - timers really run. Once one has fired, the pinned clock shows that it was due.
 *
 * A faster clock makes them fire sooner, so that a program which works until one does is seen to
 * depend on the clock.
 */
#include "worker/translator/clock.h"

#include <signal.h>

#include "worker/translator/ids.h"
#include "worker/translator/syscalls.h"

#define MAX_TIMERS 64

typedef struct {
    long kind, id; /* The kind is the system call that sets it, or 0. */
    u64 real_due, due, interval;
} Timer;

static Timer timers[MAX_TIMERS];
static atomic_int timer_count;
static u64 latest_firing;
static Lock timers_lock;

static u64 real_time_for(u64 time)
{
    return clock_real_time_for(time, 1000);
}

static void note_firings(void)
{
    u64 now = clock_real(CLOCK_MONOTONIC);

    for (int i = 0; i < timer_count; i++) {
        Timer *timer = &timers[i];
        if (now < timer->real_due)
            continue;

        u64 repeats =
            timer->interval ? (now - timer->real_due) / real_time_for(timer->interval) : 0;
        latest_firing = MAX(latest_firing, timer->due + repeats * timer->interval);
        if (!timer->interval)
            timers[i--] = timers[--timer_count];
    }
}

u64 timers_latest_firing(void)
{
    if (timer_count) {
        lock(&timers_lock);
        note_firings();
        unlock(&timers_lock);
    }
    return latest_firing;
}

void timers_forget(void)
{
    timer_count = 0;
    timers_lock = (Lock){ 0 };
}

/* Before it is set for real, so that it is never late here. A delay of zero stops it. */
static void note_timer(long kind, long id, u64 delay, u64 interval)
{
    u64 now = delay ? clock_elapsed() : 0;
    if (delay)
        world->summary.has_read_clock = true;

    lock(&timers_lock);
    note_firings();
    for (int i = 0; i < timer_count; i++) {
        if (timers[i].kind == kind && timers[i].id == id)
            timers[i--] = timers[--timer_count];
    }

    if (delay && timer_count < MAX_TIMERS)
        timers[timer_count++] =
            (Timer){ kind, id, clock_real(CLOCK_MONOTONIC) + real_time_for(delay), now + delay,
                     interval };
    unlock(&timers_lock);
}

void timers_close(u32 descriptor)
{
    if (timer_count)
        note_timer(SYS_timerfd_settime, descriptor, 0, 0);
}

static u64 from_timeval(struct timeval time)
{
    return from_timespec((struct timespec){ time.tv_sec, time.tv_usec * 1000 });
}

static long set_interval_timer(u64 which, struct itimerval setting, u64 old)
{
    u64 delay = from_timeval(setting.it_value), interval = from_timeval(setting.it_interval);

    if (which == ITIMER_REAL)
        note_timer(SYS_setitimer, 0, delay, interval);
    else if (delay)
        world->summary.has_read_clock = true;

    setting =
        (struct itimerval){ to_timeval(real_time_for(interval)), to_timeval(real_time_for(delay)) };
    return sys(SYS_setitimer, which, &setting, old);
}

static bool is_valid_timeval(struct timeval time)
{
    return time.tv_sec >= 0 && time.tv_usec >= 0 && time.tv_usec < BILLION / 1000;
}

long on_setitimer(Thread *thread, Call *call)
{
    struct itimerval setting;

    if (!take(setting, call->arguments[1]) || !is_valid_timeval(setting.it_value) ||
        !is_valid_timeval(setting.it_interval))
        return call_directly(call);
    return set_interval_timer((u32)call->arguments[0], setting, call->arguments[2]);
}

long on_alarm(Thread *thread, Call *call)
{
    struct itimerval setting = { .it_value.tv_sec = (u32)call->arguments[0] }, old = { 0 };
    set_interval_timer(ITIMER_REAL, setting, (u64)&old);

    u64 left = from_timeval(old.it_value) * world->settings.clock_rate;
    return left ? (long)MAX((left + BILLION / 2) / BILLION, 1) : 0;
}

/* For timer_settime and timerfd_settime, whose flags and settings agree. */
long on_timer_settime(Thread *thread, Call *call)
{
    struct itimerspec setting;
    if (!take(setting, call->arguments[2]) || !is_valid_timespec(setting.it_value) ||
        !is_valid_timespec(setting.it_interval))
        return call_directly(call);

    u64 delay = from_timespec(setting.it_value);
    if (delay && call->arguments[1] & TIMER_ABSTIME)
        delay = clock_time_until(delay) ?: 1;

    u64 interval = from_timespec(setting.it_interval);
    setting.it_value = to_timespec(real_time_for(delay));
    setting.it_interval = to_timespec(real_time_for(interval));
    call->arguments[1] = 0;
    call->arguments[2] = (u64)&setting;
    note_timer(call->number, (int)call->arguments[0], delay, interval);
    return call_directly(call);
}

long on_timer_delete(Thread *thread, Call *call)
{
    note_timer(SYS_timer_settime, (int)call->arguments[0], 0, 0);
    return call_directly(call);
}

long on_timer_create(Thread *thread, Call *call)
{
    int clock = (int)call->arguments[0];
    struct sigevent event;

    if (clock < 0)
        call->arguments[0] = (u32)~id_to_real(~(clock >> 3)) << 3 | (clock & 7);

    if (call->arguments[1] && take(event, call->arguments[1]) &&
        event.sigev_notify & SIGEV_THREAD_ID) {
        event._sigev_un._tid = id_to_real(event._sigev_un._tid);
        call->arguments[1] = (u64)&event;
    }
    return call_directly(call);
}
