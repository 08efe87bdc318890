/* What the translator cannot count, and must say so. */
#include "check.h"

#include <asm/prctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

static void old_system_call(void)
{
    long number = 20;
    __asm__ volatile("int $0x80" : "+a"(number));
}

static void sets_gs(void)
{
    syscall(SYS_arch_prctl, ARCH_SET_GS, &amount);
}

static void traces(void)
{
    ptrace(PTRACE_PEEKTEXT, getpid(), NULL, NULL);
}

static void maps_over_translator(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    check(mmap((void *)0x70000000, 4096, PROT_READ, flags, -1, 0) != MAP_FAILED);
}

static void steps_itself(void)
{
    __asm__ volatile("pushfq; orq $0x100, (%rsp); popfq; nop; nop");
}

static void opens_own_memory(void)
{
    check(fopen("/proc/self/mem", "r+") != NULL);
}

/* For the test to kill from outside. */
static void awaits_death(void)
{
    char text[4096] = "";
    check(fread(text, 1, sizeof text - 1, fopen("/proc/self/status", "r")) > 0);
    printf("%ld\n", strtol(strstr(text, "\nPid:") + 5, NULL, 10));
    fflush(stdout);
    pause();
}

int main(int count, char **arguments)
{
    static const Scene scenes[] = {
        { "old_system_call", old_system_call },
        { "sets_gs", sets_gs },
        { "traces", traces },
        { "maps_over_translator", maps_over_translator },
        { "steps_itself", steps_itself },
        { "opens_own_memory", opens_own_memory },
        { "awaits_death", awaits_death },
        { 0 },
    };
    return play(scenes, count, arguments);
}
