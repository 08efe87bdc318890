/* frames.c - run the program's signal handlers, and return from them. */
#include "worker/translator/signals.h"

#include <sys/ucontext.h>

#include "worker/translator/cache.h"
#include "worker/translator/cpu.h"
#include "worker/translator/ids.h"
#include "worker/translator/page_ends.h"
#include "worker/translator/syscalls.h"
#include "worker/translator/tasks.h"

#define RED_ZONE 128
#define TRAP_PAGE_FAULT 14
#define FAULT_ON_WRITE 0x2
#define FAULT_ON_FETCH 0x14
#define CONTEXT_FLAGS 7             /* It has extended state, and a stack segment. */
#define SEGMENTS 0x002b000000000033 /* SS and CS. */
#define RESTORED_FLAGS (STATUS_FLAGS | FLAG_DIRECTION)

/* The kernel's ucontext, whose mask is shorter than the C library's. */
typedef struct {
    u64 flags, link;
    stack_t stack;
    mcontext_t machine;
    u64 mask;
} Context;

typedef struct {
    u64 return_address;
    Context context;
    siginfo_t info;
} Frame;

static const u8 place_in_context[REGISTERS] = {
    REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
};

static Context context_of(const Thread *thread, const Fault *cause, u64 vectors)
{
    Context context = {
        .flags = CONTEXT_FLAGS,
        .stack = alternate_stack_of(thread),
        .machine.fpregs = (void *)vectors,
        .mask = thread->signals.mask,
    };

    greg_t *saved = context.machine.gregs;
    for (int i = 0; i < REGISTERS; i++)
        saved[place_in_context[i]] = (greg_t)thread->registers[i];
    saved[REG_RIP] = (greg_t)thread->pc;
    saved[REG_EFL] = (greg_t)thread->flags;
    saved[REG_CSGSFS] = SEGMENTS;
    saved[REG_ERR] = (greg_t)cause->error;
    saved[REG_TRAPNO] = (greg_t)cause->trap;
    saved[REG_OLDMASK] = (greg_t)context.mask;
    saved[REG_CR2] = cause->trap == TRAP_PAGE_FAULT ? (greg_t)cause->info.si_addr : 0;
    return context;
}

static bool push_frame(Thread *thread, const Fault *cause, const Action *action)
{
    stack_t *alternate = &thread->signals.alternate_stack;
    u64 top = thread->registers[RSP] - RED_ZONE;
    bool was_on_alternate = is_on_alternate_stack(thread, thread->registers[RSP]);

    if (action->flags & SA_ONSTACK && alternate->ss_size && !was_on_alternate)
        top = (u64)alternate->ss_sp + alternate->ss_size;

    VectorState state;
    u64 vectors = ALIGN_DOWN(top - sizeof state, _Alignof(VectorState));
    u64 address = ALIGN_DOWN(vectors - sizeof(Frame), 16) - 8;
    Frame frame = { action->restorer, context_of(thread, cause, vectors), cause->info };

    vectors_save_for_handler(&state);
    if ((was_on_alternate && !is_on_alternate_stack(thread, address)) || give(vectors, state) < 0 ||
        give(address, frame) < 0)
        return false;

    if (alternate->ss_flags & SS_AUTODISARM)
        *alternate = (stack_t){ .ss_flags = SS_DISABLE };

    thread->registers[RSP] = address;
    thread->registers[RDI] = cause->info.si_signo;
    thread->registers[RSI] = address + offsetof(Frame, info);
    thread->registers[RDX] = address + offsetof(Frame, context);
    thread->registers[RAX] = 0;
    thread->flags &= ~FLAG_DIRECTION;
    thread->pc = action->handler;
    vectors_reset();
    return true;
}

static u64 mask_in_force(const Signals *signals)
{
    return signals->has_waiting_mask ? signals->waiting_mask : signals->mask;
}

static void deliver_fault(Thread *thread, Fault fault);

static void run_handler(Thread *thread, const Fault *cause)
{
    Signals *signals = &thread->signals;
    int number = cause->info.si_signo;
    Action action = signals->actions[number];

    if (!push_frame(thread, cause, &action)) {
        if (number == SIGSEGV)
            process_die(thread, SIGSEGV);
        deliver_fault(thread, (Fault){ .info = { .si_signo = SIGSEGV, .si_code = SI_KERNEL } });
        return;
    }

    signals->mask = mask_in_force(signals) | action.mask;
    signals->has_waiting_mask = false;
    if (!(action.flags & SA_NODEFER))
        signals->mask |= SIGNAL_BIT(number);

    if (action.flags & SA_RESETHAND) {
        action.handler = HANDLER_DEFAULT;
        signals_set_action(thread, number, action);
    }
}

static void deliver_fault(Thread *thread, Fault fault)
{
    int number = fault.info.si_signo;

    if (thread->signals.actions[number].handler <= HANDLER_IGNORE ||
        thread->signals.mask & SIGNAL_BIT(number))
        process_die(thread, number);

    if (number == SIGILL || number == SIGFPE)
        fault.info.si_addr = (void *)thread->pc;
    run_handler(thread, &fault);
}

/* Whether it wrote to a page that only the translator protected. It then just tries again. */
static bool lifts_guard(const Fault *fault)
{
    u64 address = (u64)fault->info.si_addr;
    return fault->info.si_signo == SIGSEGV && fault->info.si_code == SEGV_ACCERR &&
           fault->error & FAULT_ON_WRITE && guards_lift(address, address + 1);
}

static bool is_of_a_load(const Fault *fault)
{
    return fault->trap == TRAP_PAGE_FAULT && !(fault->error & FAULT_ON_WRITE) &&
           fault->error != FAULT_ON_FETCH;
}

/* Gives the kernel back a signal that the program has blocked since it was caught. */
static void put_back(Thread *thread, const siginfo_t *info)
{
    int number = info->si_signo;

    if (FAULT_SIGNALS & SIGNAL_BIT(number))
        thread->signals.parked |= SIGNAL_BIT(number);
    else
        sys(SYS_rt_tgsigqueueinfo, thread->real_process_id, thread->real_id, number, info);
}

static void deliver_held(Thread *thread, siginfo_t info)
{
    int number = info.si_signo;
    u64 handler = thread->signals.actions[number].handler;

    if (mask_in_force(&thread->signals) & SIGNAL_BIT(number)) {
        put_back(thread, &info);
    } else if (handler > HANDLER_IGNORE) {
        ids_pin_sender(&info);
        run_handler(thread, &(Fault){ .info = info });
    } else if (handler == HANDLER_DEFAULT && is_fatal_by_default(number)) {
        process_die(thread, number);
    }
}

bool signals_deliver(Thread *thread)
{
    Signals *signals = &thread->signals;
    u64 others = ~FAULT_SIGNALS, stack_pointer = thread->registers[RSP];

    sys(SYS_rt_sigprocmask, SIG_SETMASK, &others, NULL, sizeof others);
    thread->attention = false;
    atomic_signal_fence(memory_order_seq_cst);

    if (signals->is_killed)
        process_die(thread, SIGKILL);

    Fault fault = signals->fault;
    signals->fault.info.si_signo = 0;
    if (fault.info.si_signo && !lifts_guard(&fault)) {
        if (is_of_a_load(&fault))
            page_ends_check_fault(thread->pc);
        deliver_fault(thread, fault);
    }

    for (int i = 0; i < signals->held_count; i++)
        deliver_held(thread, signals->held[i]);
    signals->held_count = 0;
    signals->has_waiting_mask = false;

    signals_set_mask(thread, signals->mask);
    return thread->registers[RSP] != stack_pointer;
}

void signals_raise(Thread *thread, int number, int code, u64 address)
{
    Fault *fault = &thread->signals.fault;

    *fault = (Fault){ .info = { .si_signo = number, .si_code = code } };
    fault->info.si_addr = (void *)address;
    if (number == SIGSEGV && code != SI_KERNEL) {
        fault->trap = TRAP_PAGE_FAULT;
        fault->error = FAULT_ON_FETCH;
    }
    thread->attention = true;
}

long on_rt_sigreturn(Thread *thread, Call *call)
{
    Context context;
    if (!take(context, thread->registers[RSP]) ||
        !vectors_restore_after_handler((u64)context.machine.fpregs)) {
        signals_raise(thread, SIGSEGV, SI_KERNEL, 0);
        return 0;
    }

    const greg_t *saved = context.machine.gregs;
    if (saved[REG_EFL] & FLAG_TRAP)
        refuse("the program single-steps itself");

    for (int i = 0; i < REGISTERS; i++)
        thread->registers[i] = saved[place_in_context[i]];
    thread->pc = saved[REG_RIP];
    thread->flags = (thread->flags & ~RESTORED_FLAGS) | (saved[REG_EFL] & RESTORED_FLAGS);

    alternate_stack_set(thread, context.stack);
    signals_set_mask(thread, context.mask);
    return (long)thread->registers[RAX];
}
