/* AVX-512 runs whatever the model says, and its registers outlast translation and signals. */
#include "bare.h"

static const uint64_t step[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };

static void on_signal(int number, siginfo_t *info, void *context)
{
    __asm__ volatile("vpxorq %zmm20, %zmm20, %zmm20; kxorw %k3, %k3, %k3");
}

int run(int count, char **arguments)
{
    uint64_t lanes[8];

    handle(SIGUSR1, on_signal, 0);
    __asm__ volatile("vpxorq %%zmm20, %%zmm20, %%zmm20; kmovw %0, %%k3" : : "r"(0xb5));

    for (int turn = 0; turn < HOT; turn++) {
        __asm__ volatile("vpaddq %0, %%zmm20, %%zmm20%{%%k3%}" : : "m"(step));
        if (turn % 100 == 0)
            sys(SYS_kill, sys(SYS_getpid), SIGUSR1);
    }

    __asm__ volatile("vmovdqu64 %%zmm20, %0" : "=m"(lanes));
    for (int i = 0; i < 8; i++)
        show(lanes[i]);
    return 0;
}
