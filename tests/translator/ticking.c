/* Fixed work under a hail of timer signals. It prints a sum of the work and the number of signals,
 * each of which adds four instructions. With an argument, the timer is never started. */
#include "bare/bare.h"

#include <sys/time.h>

void on_tick(int number, siginfo_t *info, void *context);
extern long ticks;

__asm__("on_tick: incq ticks(%rip); ret\n"
        ".data; ticks: .quad 0; .text");

__attribute__((noinline)) static uint64_t mix(uint64_t value)
{
    return value % 3 ? value * 7 + 1 : value >> 1;
}

/* Inlined into the trace, which it now and then leaves in mid-function. */
__attribute__((noinline)) static uint64_t stir(uint64_t value)
{
    static volatile uint64_t rare;

    if (value % 16 == 0)
        value += rare++;
    return value;
}

static uint64_t (*volatile indirectly)(uint64_t) = mix;

int run(int count, char **arguments)
{
    struct itimerval often = { { 0, 150 }, { 0, 150L * (2 - count) } }, never = { 0 };
    uint64_t sum = 1;

    handle(SIGALRM, on_tick, SA_RESTART);
    sys(SYS_setitimer, ITIMER_REAL, &often);

    for (long turn = 0; turn < 20000000; turn++) {
        sum = stir(mix(sum + turn)) ^ indirectly(sum);
        if (turn % 64 == 0)
            sum += sys(SYS_getuid) >= 0;
    }

    sys(SYS_setitimer, ITIMER_REAL, &never);
    show(sum);
    show(ticks);
    return 0;
}
