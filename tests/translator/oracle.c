/* oracle.c - count a command's instructions the slow and sure way, by single-stepping them all.
 *
 *     oracle FILE COMMAND…
 *
 * FILE gets the address of each instruction that retired, as 64 bits.
 */
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ID (4 << 20)

/* Of each thread: the instruction that it is to execute next. */
static uint64_t next_address[MAX_ID];
static bool has_stopped[MAX_ID];

static FILE *output;

static void retire(pid_t thread)
{
    fwrite(&next_address[thread], sizeof *next_address, 1, output);
}

/* Such an instruction stops after each turn, but retires once. */
static bool is_repeated(pid_t thread, uint64_t address)
{
    long bytes = ptrace(PTRACE_PEEKTEXT, thread, address, NULL);
    return (bytes & 0xfe) == 0xf2 || (bytes & 0xfeff) == 0xf266;
}

/* Returns the signal to pass on. */
static int on_stop(pid_t thread, int status)
{
    struct user_regs_struct registers;
    siginfo_t info;
    ptrace(PTRACE_GETREGS, thread, NULL, &registers);
    ptrace(PTRACE_GETSIGINFO, thread, NULL, &info);

    int event = status >> 16, number = WSTOPSIG(status);
    bool is_exiting = registers.orig_rax == SYS_exit || registers.orig_rax == SYS_exit_group;
    if (event == PTRACE_EVENT_EXIT && is_exiting)
        retire(thread);
    if (event)
        return 0;

    bool is_first_stop = !has_stopped[thread];
    bool is_step = number == SIGTRAP && (info.si_code == TRAP_TRACE || info.si_code == TRAP_BRKPT);
    bool is_breakpoint = number == SIGTRAP && info.si_code == SI_KERNEL;
    bool has_entered_handler = number == SIGTRAP && info.si_code == SIGTRAP;
    bool is_unfinished =
        registers.rip == next_address[thread] && is_repeated(thread, registers.rip);

    if (!is_first_stop && ((is_step && !is_unfinished) || is_breakpoint))
        retire(thread);
    next_address[thread] = registers.rip;
    has_stopped[thread] = true;
    return is_first_stop || is_step || has_entered_handler ? 0 : number;
}

/* Waking another processor for each step takes several times as long. */
static void stay_on_this_processor(void)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(sched_getcpu(), &set);
    sched_setaffinity(0, sizeof set, &set);
}

int main(int count, char **arguments)
{
    if (count < 3 || !(output = fopen(arguments[1], "we")))
        return EXIT_FAILURE;

    stay_on_this_processor();
    pid_t first = fork();
    if (first == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execv(arguments[2], arguments + 2);
        _exit(EXIT_FAILURE);
    }

    int status, result = EXIT_FAILURE;
    for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0;) {
        if (WIFSTOPPED(status)) {
            if (!has_stopped[thread])
                ptrace(PTRACE_SETOPTIONS, thread, NULL,
                       PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                           PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL);
            ptrace(PTRACE_SINGLESTEP, thread, NULL, on_stop(thread, status));
        } else if (thread == first) {
            result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }

    fclose(output);
    return result;
}
