/* clock.c - keep the pinned clock, and answer every way of reading it. */
#include "worker/translator/clock.h"

#include <sys/resource.h>
#include <sys/times.h>

#include "worker/translator/counters.h"
#include "worker/translator/loader.h"
#include "worker/translator/random.h"
#include "worker/translator/syscalls.h"

/* In 2033, so that no file that a build just made seems to come from the future. */
#define EARLIEST_START 2000000000L
#define DAY (24L * 3600 * BILLION)
#define SHOWN_PEAK_KB 16384

static u64 wall_start, monotonic_start;

/* What they were when the process had executed nothing, plus all jumps. */
static _Atomic u64 elapsed_base, children_cpu;
static u64 cpu_base;

static u64 time_for(u64 instructions)
{
    return instructions * world->settings.clock_rate;
}

void clock_start(Times times)
{
    wall_start = EARLIEST_START * BILLION + luck_below(LUCK_CLOCK, 365 * DAY);
    monotonic_start = 2 * DAY + luck_below(LUCK_UPTIME, 8 * DAY);

    elapsed_base = times.elapsed;
    cpu_base = times.cpu;
    children_cpu = times.children_cpu;
}

static void raise_to(_Atomic u64 *value, u64 least)
{
    for (u64 old = *value; old < least && !atomic_compare_exchange_weak(value, &old, least);)
        continue;
}

static u64 elapsed_at_least(u64 running_time, u64 least)
{
    least = MAX(least, MAX(world->waited_until, timers_latest_firing()));
    if (least > running_time)
        raise_to(&elapsed_base, least - running_time);
    return elapsed_base + running_time;
}

u64 clock_elapsed(void)
{
    return elapsed_at_least(time_for(instructions_of_process()), 0);
}

void clock_advance_to(u64 elapsed)
{
    elapsed_at_least(time_for(instructions_of_process()), elapsed);
}

void clock_end_wait(u64 elapsed)
{
    world->summary.has_read_clock = true;
    raise_to(&world->waited_until, elapsed);
    clock_advance_to(elapsed);
}

static u64 thread_time(const Thread *thread)
{
    return time_for(instructions_of_thread(thread) - thread->instructions_at_start);
}

Times clock_times(const Thread *thread)
{
    u64 running_time = time_for(instructions_of_process());
    u64 elapsed = elapsed_at_least(running_time, 0);

    if (thread->borrows_memory)
        return (Times){ elapsed, 0, 0 };
    return (Times){ elapsed, cpu_base + running_time, children_cpu };
}

void clock_collect_child(Times child)
{
    children_cpu += child.cpu + child.children_cpu;
    clock_advance_to(child.elapsed);
}

/* A negative id names the processor time of a process or thread. */
static u64 read_cpu_clock(const Thread *thread, int clock)
{
    const int per_thread = 4;
    int id = ~(clock >> 3);

    if (!(clock & per_thread))
        return clock_times(thread).cpu;

    for (int i = 0; id && i < thread_count; i++) {
        if (thread_at(i)->is_taken && thread_at(i)->id == id)
            return thread_time(thread_at(i));
    }
    return id ? NO_TIME : thread_time(thread);
}

u64 clock_read(const Thread *thread, int clock)
{
    /* glibc's loader times itself in every program, and no work depends on that. */
    bool is_loader =
        thread->pc >= program.interpreter_start && thread->pc < program.interpreter_end;
    if (!is_loader && !world->summary.has_read_clock)
        world->summary.has_read_clock = true;

    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
        return wall_start + clock_elapsed();
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
        return monotonic_start + clock_elapsed();
    case CLOCK_PROCESS_CPUTIME_ID:
        return clock_times(thread).cpu;
    case CLOCK_THREAD_CPUTIME_ID:
        return thread_time(thread);
    default:
        return clock < 0 ? read_cpu_clock(thread, clock) : NO_TIME;
    }
}

u64 clock_time_until(u64 deadline)
{
    bool is_wall_time = deadline >= EARLIEST_START / 2 * BILLION;
    u64 now = (is_wall_time ? wall_start : monotonic_start) + clock_elapsed();
    return deadline > now ? deadline - now : 0;
}

u64 clock_uptime(void)
{
    return monotonic_start;
}

u64 clock_real(int clock)
{
    struct timespec time = { 0 };
    sys(SYS_clock_gettime, clock, &time);
    return from_timespec(time);
}

u64 clock_real_time_for(u64 time, u64 least)
{
    return time ? MAX(time / world->settings.clock_rate, least) : 0;
}

long on_clock_gettime(Thread *thread, Call *call)
{
    u64 now = clock_read(thread, (int)call->arguments[0]);
    struct timespec time = to_timespec(now);
    return now == NO_TIME ? -EINVAL : give(call->arguments[1], time);
}

long on_clock_getres(Thread *thread, Call *call)
{
    struct timespec resolution = to_timespec(1);

    if ((int)call->arguments[0] > CLOCK_TAI)
        return -EINVAL;
    return call->arguments[1] ? give(call->arguments[1], resolution) : 0;
}

long on_gettimeofday(Thread *thread, Call *call)
{
    struct timeval time = to_timeval(clock_read(thread, CLOCK_REALTIME));
    struct timezone zone = { 0 };

    if (call->arguments[1] && give(call->arguments[1], zone) < 0)
        return -EFAULT;
    return call->arguments[0] ? give(call->arguments[0], time) : 0;
}

long on_time(Thread *thread, Call *call)
{
    long seconds = (long)(clock_read(thread, CLOCK_REALTIME) / BILLION);
    return call->arguments[0] && give(call->arguments[0], seconds) < 0 ? -EFAULT : seconds;
}

long on_times(Thread *thread, Call *call)
{
    Times times = clock_times(thread);
    struct tms ticks = { .tms_utime = (long)(times.cpu / TICK),
                         .tms_cutime = (long)(times.children_cpu / TICK) };

    if (call->arguments[0] && give(call->arguments[0], ticks) < 0)
        return -EFAULT;
    return (long)(clock_read(thread, CLOCK_MONOTONIC) / TICK);
}

long clock_give_usage(u64 address, u64 cpu_time)
{
    struct rusage usage = { .ru_utime = to_timeval(cpu_time), .ru_maxrss = SHOWN_PEAK_KB };
    return give(address, usage);
}

long on_getrusage(Thread *thread, Call *call)
{
    int who = (int)call->arguments[0];

    if (who == RUSAGE_CHILDREN)
        return clock_give_usage(call->arguments[1], clock_times(thread).children_cpu);
    if (who != RUSAGE_SELF && who != RUSAGE_THREAD)
        return -EINVAL;

    int clock = who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID;
    return clock_give_usage(call->arguments[1], clock_read(thread, clock));
}
