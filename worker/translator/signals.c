/* signals.c - actions, masks and alternate stacks, as the program sees them and as they are. */
#include "worker/translator/signals.h"

#include "worker/translator/ids.h"
#include "worker/translator/switch.h"
#include "worker/translator/syscalls.h"

#define SA_RESTORER 0x04000000
#define MIN_ALTERNATE_STACK 2048

/* The flags whose effect only the kernel can have. */
#define KERNEL_FLAGS (SA_RESTART | SA_NOCLDSTOP | SA_NOCLDWAIT)

bool is_fatal_by_default(int number)
{
    const u64 harmless = SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) |
                         SIGNAL_BIT(SIGWINCH) | SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) |
                         SIGNAL_BIT(SIGTTOU) | SIGNAL_BIT(SIGSTOP);
    return !(harmless & SIGNAL_BIT(number));
}

static Action real_action(int number, Action action)
{
    bool is_caught = action.handler > HANDLER_IGNORE || FAULT_SIGNALS & SIGNAL_BIT(number) ||
                     (action.handler == HANDLER_DEFAULT && is_fatal_by_default(number));
    return (Action){
        .handler = is_caught ? (u64)signals_catch : action.handler,
        .flags = (action.flags & KERNEL_FLAGS) | SA_SIGINFO | SA_ONSTACK | SA_RESTORER,
        .restorer = (u64)return_from_signal,
        .mask = ALL_SIGNALS,
    };
}

void signals_set_action(Thread *thread, int number, Action action)
{
    Action real = real_action(number, action);

    thread->signals.actions[number] = action;
    sys(SYS_rt_sigaction, number, &real, NULL, sizeof real.mask);
}

void signals_start(Thread *thread, u64 mask)
{
    static Action actions[SIGNALS + 1];
    thread->signals.actions = actions;

    for (int number = 1; number <= SIGNALS; number++) {
        Action inherited = { 0 };
        sys(SYS_rt_sigaction, number, NULL, &inherited, sizeof inherited.mask);
        actions[number].handler = inherited.handler;

        if (real_action(number, actions[number]).handler != inherited.handler)
            signals_set_action(thread, number, actions[number]);
    }
    signals_set_mask(thread, mask);
}

static void set_real_mask(u64 mask)
{
    mask &= ~FAULT_SIGNALS;
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

static void note_mask(Thread *thread, u64 mask)
{
    Signals *signals = &thread->signals;
    signals->mask = mask & ~UNSTOPPABLE_SIGNALS;

    for (u64 freed = signals->parked & ~mask; freed; freed &= freed - 1)
        sys(SYS_tgkill, thread->real_process_id, thread->real_id, __builtin_ctzl(freed) + 1);
    signals->parked &= mask;
}

void signals_set_mask(Thread *thread, u64 mask)
{
    set_real_mask(thread->signals.held_count ? ALL_SIGNALS : mask);
    note_mask(thread, mask);
}

static bool try_real_mask(u64 mask)
{
    mask &= ~FAULT_SIGNALS;
    Call call = { SYS_rt_sigprocmask, { SIG_SETMASK, (u64)&mask, 0, sizeof mask } };
    return call_interruptibly(&call) == 0;
}

bool signals_block_async(void)
{
    return try_real_mask(ALL_SIGNALS);
}

void signals_block_all(void)
{
    u64 all = ALL_SIGNALS;
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &all, NULL, sizeof all);
}

long on_rt_sigaction(Thread *thread, Call *call)
{
    u64 number = call->arguments[0], wanted = call->arguments[1], old = call->arguments[2];
    Action action;

    if (number < 1 || number > SIGNALS || call->arguments[3] != sizeof action.mask ||
        (wanted && UNSTOPPABLE_SIGNALS & SIGNAL_BIT(number)))
        return -EINVAL;
    if (wanted && !take(action, wanted))
        return -EFAULT;

    lock(&translator_lock);
    Action previous = thread->signals.actions[number];
    if (wanted) {
        action.mask &= ~UNSTOPPABLE_SIGNALS;
        signals_set_action(thread, (int)number, action);
    }
    unlock(&translator_lock);
    return old ? give(old, previous) : 0;
}

long on_rt_sigprocmask(Thread *thread, Call *call)
{
    u64 previous = thread->signals.mask, given, how = (u32)call->arguments[0];

    if (call->arguments[3] != sizeof given)
        return -EINVAL;

    if (call->arguments[1]) {
        if (!take(given, call->arguments[1]))
            return -EFAULT;
        if (how > SIG_SETMASK)
            return -EINVAL;

        u64 mask = how == SIG_BLOCK     ? previous | given
                   : how == SIG_UNBLOCK ? previous & ~given
                                        : given;
        if (!try_real_mask(mask))
            return CALL_NOT_STARTED;
        note_mask(thread, mask);
    }
    return call->arguments[2] ? give(call->arguments[2], previous) : 0;
}

long on_rt_sigpending(Thread *thread, Call *call)
{
    u64 pending = 0;

    sys(SYS_rt_sigpending, &pending, sizeof pending);
    pending = (pending | thread->signals.parked) & thread->signals.mask;
    return give(call->arguments[0], pending);
}

bool is_on_alternate_stack(const Thread *thread, u64 stack_pointer)
{
    const stack_t *stack = &thread->signals.alternate_stack;
    return !(stack->ss_flags & SS_AUTODISARM) &&
           stack_pointer - (u64)stack->ss_sp - 1 < stack->ss_size;
}

stack_t alternate_stack_of(const Thread *thread)
{
    stack_t stack = thread->signals.alternate_stack;

    if (is_on_alternate_stack(thread, thread->registers[RSP]))
        stack.ss_flags |= SS_ONSTACK;
    return stack;
}

long alternate_stack_set(Thread *thread, stack_t stack)
{
    int mode = stack.ss_flags & ~SS_AUTODISARM;

    if (is_on_alternate_stack(thread, thread->registers[RSP]))
        return -EPERM;
    if (mode && mode != SS_DISABLE && mode != SS_ONSTACK)
        return -EINVAL;
    if (mode != SS_DISABLE && stack.ss_size < MIN_ALTERNATE_STACK)
        return -ENOMEM;

    stack.ss_flags &= ~SS_ONSTACK;
    thread->signals.alternate_stack = mode == SS_DISABLE ? (stack_t){ .ss_flags = mode } : stack;
    return 0;
}

long on_sigaltstack(Thread *thread, Call *call)
{
    stack_t previous = alternate_stack_of(thread), stack;

    if (call->arguments[0]) {
        long result =
            take(stack, call->arguments[0]) ? alternate_stack_set(thread, stack) : -EFAULT;
        if (result < 0)
            return result;
    }
    return call->arguments[1] ? give(call->arguments[1], previous) : 0;
}
