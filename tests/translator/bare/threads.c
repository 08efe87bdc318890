/* Threads that run the same code at once, and outlive the first. */
#include "bare.h"

#include <linux/sched.h>

#define THREADS 3

long start_thread(long flags, void *stack);

__asm__("start_thread: mov $56, %eax; syscall; test %eax, %eax; jz 1f; ret\n"
        "1:  call work; xor %edi, %edi; mov $60, %eax; syscall");

static _Atomic long total, finished;

__attribute__((used)) static void work(void)
{
    for (int turn = 0; turn < 3 * HOT; turn++)
        total += turn % 3 ? turn : 1;
    if (++finished == THREADS)
        show(total);
}

int run(int count, char **arguments)
{
    long flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;

    for (int i = 0; i < THREADS; i++)
        start_thread(flags, map(0, 4 * PAGE, PROT_READ | PROT_WRITE) + 4 * PAGE);
    return (int)sys(SYS_exit, 0);
}
