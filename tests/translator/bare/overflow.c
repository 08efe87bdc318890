/* A stack overflows into a guard page at a call, and the handler runs on its own stack. */
#include "bare.h"

void overflow(uint8_t *stack);
extern const char recurse[], escape[];

__asm__("overflow: mov %rsp, %rdx; mov %rdi, %rsp\n"
        "recurse: mov %rax, -64(%rsp); call recurse\n"
        "escape: mov %rdx, %rsp; ret");

static uint8_t alternate[16 * PAGE], *guard;

static void on_fault(int number, siginfo_t *info, void *context)
{
    stack_t current = { 0 };
    sys(SYS_sigaltstack, 0, &current);

    show(current.ss_flags);
    show((uint8_t *)&current > alternate && (uint8_t *)&current < alternate + sizeof alternate);
    show((uint8_t *)info->si_addr - guard);
    show(registers_in(context)[REG_RSP] - (long)guard);
    show(registers_in(context)[REG_RIP] - (long)recurse);
    registers_in(context)[REG_RIP] = (long)escape;
}

int run(int count, char **arguments)
{
    stack_t stack = { .ss_sp = alternate, .ss_size = sizeof alternate };

    guard = map(0, 4 * PAGE, PROT_READ | PROT_WRITE);
    sys(SYS_mprotect, guard, PAGE, PROT_NONE);
    sys(SYS_sigaltstack, &stack);
    handle(SIGSEGV, on_fault, SA_ONSTACK);

    overflow(guard + 4 * PAGE);
    overflow(guard + 4 * PAGE - 8);
    return 0;
}
