/* Work before and after fork, vfork and exec counts once each. */
#include "bare.h"

static volatile long shared;

static void work(int turns)
{
    for (int turn = 0; turn < turns; turn++)
        shared += turn;
}

static void collect(long child)
{
    int status = 0;
    show(sys(SYS_wait4, child, &status) == child);
    show(status);
}

int run(int count, char **arguments)
{
    char *again[] = { arguments[0], "again", 0 };

    work(HOT);
    if (count > 1)
        return 5;

    long child = sys(SYS_fork);
    if (!child) {
        work(HOT / 2);
        show(sys(SYS_execve, "/nowhere", again, 0));
        sys(SYS_execve, "/proc/self/exe", again, 0);
    }
    collect(child);

    /* Inline, since the child must not return from a function that the parent is in. */
    __asm__ volatile("syscall" : "=a"(child) : "a"(SYS_vfork) : "rcx", "r11", "memory");
    if (!child) {
        work(HOT / 3);
        sys(SYS_execve, again[0], again, 0);
    }
    collect(child);

    show(shared);
    return (int)sys(SYS_execve, again[0], again, 0);
}
