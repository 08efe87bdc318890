/* machine.c - what the program learns of the machine, and the settings that would harm the
 * translator. */
#include "worker/translator/syscalls.h"

#include <asm/prctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include "worker/translator/clock.h"
#include "worker/translator/ids.h"
#include "worker/translator/paths.h"

#define SHOWN_PROCESSES 100

long on_sched_getaffinity(Thread *thread, Call *call)
{
    u64 all = (1UL << PINNED_CPU_COUNT) - 1;

    if ((u32)call->arguments[1] < sizeof all)
        return -EINVAL;
    return give(call->arguments[2], all) ?: (long)sizeof all;
}

/* The processors that it names are not real ones. */
long on_sched_setaffinity(Thread *thread, Call *call)
{
    return 0;
}

long on_getcpu(Thread *thread, Call *call)
{
    u32 first = 0;

    for (int i = 0; i < 2; i++) {
        if (call->arguments[i] && give(call->arguments[i], first) < 0)
            return -EFAULT;
    }
    return 0;
}

u64 machine_memory(void)
{
    struct sysinfo real = { 0 };
    sys(SYS_sysinfo, &real);

    /* Programs size their heaps by it, so it is true, but not to the page. */
    u64 memory = real.totalram * real.mem_unit;
    return memory > GB ? ALIGN_DOWN(memory, GB) : memory;
}

long on_sysinfo(Thread *thread, Call *call)
{
    u64 memory = machine_memory();
    struct sysinfo shown = {
        .uptime = (long)(clock_uptime() / BILLION),
        .totalram = memory,
        .freeram = memory / 2,
        .procs = SHOWN_PROCESSES,
        .mem_unit = 1,
    };
    return give(call->arguments[0], shown);
}

/* The translator's tables span terabytes, so limits on address space are accepted and not set. */
long on_limit(Thread *thread, Call *call)
{
    if (call->number == SYS_setrlimit)
        *call = (Call){ SYS_prlimit64, { 0, call->arguments[0], call->arguments[1] } };

    u32 resource = call->arguments[1];
    if (resource == RLIMIT_AS || resource == RLIMIT_DATA)
        call->arguments[2] = 0;
    return on_id_in_first(thread, call);
}

long on_prctl(Thread *thread, Call *call)
{
    const int get_auxiliary_vector = 0x41555856, set_memory_deny_write_execute = 65;
    int option = (int)call->arguments[0];

    if (option == PR_SET_SYSCALL_USER_DISPATCH || option == PR_SET_TSC ||
        option == get_auxiliary_vector || option == set_memory_deny_write_execute)
        return -EINVAL;
    if (option == PR_SET_PTRACER)
        return on_id_in_second(thread, call);
    return call_for_program(thread, call);
}

long on_arch_prctl(Thread *thread, Call *call)
{
    u64 none = 0;

    switch ((int)call->arguments[0]) {
    case ARCH_SET_FS:
    case ARCH_GET_FS:
        return call_for_program(thread, call);
    case ARCH_GET_GS:
        return give(call->arguments[1], none);
    case ARCH_SET_GS:
        refuse("the program uses the GS register, which the translator needs");
    default:
        return -EINVAL;
    }
}
