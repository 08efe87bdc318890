/* interrupts.c - the real signal handler, which steers a thread to where it can take the signal.
 *
 * In translated code that is the next instruction of the program's, which it single-steps to. In
 * the translator it is the way back to translated code, or to a system call that could block.
 */
#include "worker/translator/signals.h"

#include <sys/ucontext.h>

#include "worker/translator/assembler.h"
#include "worker/translator/cache.h"
#include "worker/translator/marks.h"
#include "worker/translator/switch.h"

/* Requests are queued as SIGSEGV, which no thread blocks, with one of these as the value. */
#define SUMMONS 0x7461726500000001UL
#define KILL_REQUEST 0x7461726500000002UL

extern const char __executable_start[], etext[];

static siginfo_t request(u64 value)
{
    siginfo_t info = { .si_signo = SIGSEGV, .si_code = SI_QUEUE };
    info.si_value.sival_ptr = (void *)value;
    return info;
}

bool signals_summon(const Thread *thread)
{
    siginfo_t info = request(SUMMONS);
    return sys(SYS_rt_tgsigqueueinfo, thread->real_process_id, thread->real_id, SIGSEGV, &info) !=
           -ESRCH;
}

long signals_request_kill(int real_id)
{
    siginfo_t info = request(KILL_REQUEST);
    long result = sys(SYS_rt_sigqueueinfo, real_id, SIGSEGV, &info);

    sys(SYS_kill, real_id, SIGCONT);
    return result;
}

long signals_request_kill_by_descriptor(int descriptor)
{
    siginfo_t info = request(KILL_REQUEST);
    long result = sys(SYS_pidfd_send_signal, descriptor, SIGSEGV, &info);

    sys(SYS_pidfd_send_signal, descriptor, SIGCONT);
    return result;
}

static bool is_request(const siginfo_t *info, u64 value)
{
    return info->si_signo == SIGSEGV && info->si_code == SI_QUEUE &&
           (u64)info->si_value.sival_ptr == value;
}

static bool is_between(greg_t address, const char *start, const char *end)
{
    return address >= (greg_t)start && address < (greg_t)end;
}

static bool is_translator(greg_t address)
{
    return is_between(address, __executable_start, etext);
}

static bool is_translated(greg_t address)
{
    return address >= BLOCK_CODE && address < CODE_END;
}

static void stop_stepping(Thread *thread, greg_t *registers)
{
    if (thread->is_stepping)
        registers[REG_EFL] &= ~FLAG_TRAP;
    thread->is_stepping = false;
}

static void leave_from_here(Thread *thread, greg_t *registers)
{
    stop_stepping(thread, registers);
    thread->interrupted_at = registers[REG_RIP];
    thread->exit = EXIT_INTERRUPTED;
    registers[REG_RIP] = (greg_t)leave_cache;
}

static void steer_translator(greg_t *registers)
{
    greg_t pc = registers[REG_RIP];

    if (is_between(pc, enter_window, enter_window_end)) {
        registers[REG_RIP] = (greg_t)dispatch_again;
    } else if (is_between(pc, call_window, call_window_end)) {
        bool has_started = registers[REG_RCX] == (greg_t)call_window_end;
        registers[REG_RAX] = has_started ? CALL_RESTARTS : CALL_NOT_STARTED;
        registers[REG_RIP] = (greg_t)call_window_end;
    }
}

static void steer(Thread *thread, greg_t *registers)
{
    greg_t pc = registers[REG_RIP];
    bool is_in_stub = pc >= STUB_CODE && pc < TRACE_CODE;

    if (is_translator(pc) || is_in_stub) {
        stop_stepping(thread, registers);
        steer_translator(registers);
    } else if (is_translated(pc) && is_program_state(pc)) {
        leave_from_here(thread, registers);
    } else {
        registers[REG_EFL] |= FLAG_TRAP;
        thread->is_stepping = true;
    }
}

static bool is_table_jump(greg_t pc)
{
    static const u8 table_jump[] = { TABLE_JUMP };
    return !memcmp((void *)pc, table_jump, sizeof table_jump) && !is_program_state(pc);
}

static void on_own_fault(const siginfo_t *info, greg_t *registers)
{
    if (registers[REG_RIP] == (greg_t)copy_instruction) {
        registers[REG_RIP] = (greg_t)copy_failure;
        return;
    }

    char reason[100];
    format(reason, sizeof reason, "the translator crashed with signal %d at %lx", info->si_signo,
           (u64)registers[REG_RIP]);
    refuse(reason);
}

static void on_fault(Thread *thread, const siginfo_t *info, greg_t *registers)
{
    greg_t pc = registers[REG_RIP];

    if (info->si_signo == SIGSEGV && return_stack_grow(thread, (u64)info->si_addr))
        return;

    if (!thread->is_in_cache || is_translator(pc)) {
        on_own_fault(info, registers);
    } else if (!is_translated(pc) || is_table_jump(pc)) {
        registers[REG_RIP] = routines.unknown_target;
    } else if (info->si_signo == SIGTRAP && info->si_code == TRAP_TRACE) {
        refuse("the program single-steps itself");
    } else {
        thread->signals.fault = (Fault){ *info, registers[REG_ERR], registers[REG_TRAPNO] };
        thread->attention = true;
        leave_from_here(thread, registers);
    }
}

static void hold(Thread *thread, const siginfo_t *info, ucontext_t *context)
{
    Signals *signals = &thread->signals;

    if (is_request(info, KILL_REQUEST)) {
        signals->is_killed = true;
    } else if (!is_request(info, SUMMONS)) {
        if (signals->held_count == MAX_HELD)
            refuse("signals came faster than the translator could pass them on");

        signals->held[signals->held_count++] = *info;
        *(u64 *)&context->uc_sigmask = ~FAULT_SIGNALS;
    }
    thread->attention = true;
}

void signals_catch(int number, siginfo_t *info, void *context)
{
    Thread *thread = thread_current();
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (number == SIGTRAP && info->si_code == TRAP_TRACE && thread->is_stepping) {
        steer(thread, registers);
    } else if (FAULT_SIGNALS & SIGNAL_BIT(number) && info->si_code > 0) {
        on_fault(thread, info, registers);
    } else {
        hold(thread, info, context);
        steer(thread, registers);
    }
}
