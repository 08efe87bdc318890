/* Signals that the program sends itself: masks, nesting, sigsuspend, and vector registers. */
#include "bare.h"

static uint64_t order;

static void send(int number)
{
    sys(SYS_kill, sys(SYS_getpid), number);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    uint64_t mask = 0;
    sys(SYS_rt_sigprocmask, SIG_BLOCK, 0, &mask, 8);

    order = order * 41 + number + mask + *(uint64_t *)&((ucontext_t *)context)->uc_sigmask;
    order += info->si_pid == sys(SYS_getpid);
    __asm__ volatile("vpcmpeqd %%ymm5, %%ymm5, %%ymm5" : : : "xmm5");
    if (number == SIGUSR1)
        send(SIGUSR2);
}

static uint64_t vector_across_signal(uint64_t value)
{
    uint64_t lanes[4], call = SYS_kill;

    __asm__ volatile("vmovq %[value], %%xmm5; vpbroadcastq %%xmm5, %%ymm5; syscall\n"
                     "vmovdqu %%ymm5, %[lanes]"
                     : [lanes] "=m"(lanes), "+a"(call)
                     : [value] "r"(value), "D"(sys(SYS_getpid)), "S"(SIGUSR2)
                     : "rcx", "r11", "xmm5", "memory");
    return lanes[0] + lanes[3];
}

int run(int count, char **arguments)
{
    const uint64_t both = 1 << (SIGUSR1 - 1) | 1 << (SIGUSR2 - 1), none = 0;
    uint64_t pending = 0;

    handle(SIGUSR1, on_signal, 0);
    handle(SIGUSR2, on_signal, SA_NODEFER);
    for (int turn = 0; turn < 300; turn++) {
        send(SIGUSR1);
        order += vector_across_signal(turn);
    }

    sys(SYS_rt_sigprocmask, SIG_BLOCK, &both, 0, 8);
    send(SIGUSR2);
    sys(SYS_rt_sigpending, &pending, 8);
    show(pending);
    show(sys(SYS_rt_sigsuspend, &none, 8));
    sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &both, 0, 8);

    handle(SIGTERM, on_signal, SA_RESETHAND);
    send(SIGTERM);
    show(order);
    send(SIGTERM);
    return 0;
}
