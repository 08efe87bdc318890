/* clock.h - the pinned clock. All times are in ns.
 *
 * It advances with each instruction that the process executes, and jumps ahead when a wait runs
 * out, when a timer fires, and when a child that ran longer is collected.
 */
#pragma once

#include <sys/time.h>
#include <time.h>

#include "worker/translator/thread.h"
#include "worker/translator/world.h"

#define NO_TIME UINT64_MAX
#define TICK (BILLION / 100) /* The unit of times() and of /proc. */

/* For a process that has executed nothing yet. */
void clock_start(Times times);

Times clock_times(const Thread *thread);

/* For the program. NO_TIME if there is no such clock. */
u64 clock_read(const Thread *thread, int clock);

/* Since the command started. */
u64 clock_elapsed(void);
void clock_advance_to(u64 elapsed);

/* When a wait ran out. Other processes see that time has passed too. */
void clock_end_wait(u64 elapsed);

void clock_collect_child(Times child);

/* How long it is until a time on the wall clock or the monotonic one, which its size tells. */
u64 clock_time_until(u64 deadline);

/* When the command started, the machine had been up this long. */
u64 clock_uptime(void);

u64 clock_real(int clock);

/* How long a timer or a wait really takes. A faster clock shortens it, down to `least`. */
u64 clock_real_time_for(u64 time, u64 least);

/* For a struct rusage. */
long clock_give_usage(u64 address, u64 cpu_time);

/* timers.c: the latest pinned time at which a timer has really fired, or 0. */
u64 timers_latest_firing(void);
void timers_forget(void);
void timers_close(u32 descriptor);

static inline u64 from_timespec(struct timespec time)
{
    const long longest = 200L * 365 * 24 * 3600;
    return MIN(time.tv_sec, longest) * BILLION + time.tv_nsec;
}

static inline bool is_valid_timespec(struct timespec time)
{
    return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < BILLION;
}

static inline struct timespec to_timespec(u64 time)
{
    return (struct timespec){ (long)(time / BILLION), (long)(time % BILLION) };
}

static inline struct timeval to_timeval(u64 time)
{
    return (struct timeval){ (long)(time / BILLION), (long)(time % BILLION / 1000) };
}
