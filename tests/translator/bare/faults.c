/* Faults in the middle of blocks and traces: the handler sees the program's own state. */
#include "bare.h"

long provoke(const long *address, long divisor, void (*function)(void), long turn);
extern const char first_instruction[];
void nothing(void);

/* Each instruction that may fault is followed by a label in R8, where the handler resumes. */
__asm__("first_instruction:\n"
        "provoke: mov %rdx, %r9; mov %rcx, %r10; mov $11, %r11d\n"
        "    lea 1f(%rip), %r8; add $5, %r10; mov (%rdi), %rax; add %rax, %r10; add $1, %r10\n"
        "1:  lea 2f(%rip), %r8; mov %r10, %rax; cqo; idiv %rsi; add %rax, %r10\n"
        "2:  lea 3f(%rip), %r8; test $63, %cl; jnz 3f; ud2\n"
        "3:  lea 4f(%rip), %r8; test $31, %cl; jnz 4f; int3\n"
        "4:  lea 5f(%rip), %r8; test $127, %cl; jnz 5f; .byte 0x06\n"
        "5:  lea 6f(%rip), %r8; call *8(%rdi)\n"
        "6:  lea 7f(%rip), %r8; mov %rsp, %rdx; call *%r9\n"
        "7:  mov %rdx, %rsp; lea (%r10, %r11), %rax\n"
        "nothing: ret");

static uint64_t seen;

static void on_fault(int number, siginfo_t *info, void *context)
{
    greg_t *registers = registers_in(context);
    long place = registers[REG_RIP] ? registers[REG_RIP] - (long)first_instruction : 0;

    seen = seen * 33 + number + info->si_code + place + registers[REG_R10] + registers[REG_R11];
    if (number == SIGFPE || number == SIGILL)
        seen += (long)info->si_addr == registers[REG_RIP];

    registers[REG_R10] += 2;
    registers[REG_RIP] = registers[REG_R8];
}

int run(int count, char **arguments)
{
    const long table[] = { 9, (long)nothing };
    uint64_t sum = 0;

    handle(SIGSEGV, on_fault, 0);
    handle(SIGFPE, on_fault, 0);
    handle(SIGILL, on_fault, 0);
    handle(SIGTRAP, on_fault, SA_NODEFER); /* Or the oracle could not step through it. */

    for (long turn = 0; turn < HOT; turn++)
        sum = sum * 7 + provoke(turn % 11 ? table : 0, turn % 13, turn % 17 ? nothing : 0, turn);
    show(sum);
    show(seen);

    /* The count must survive a fault that kills. */
    handle(SIGFPE, 0, 0);
    return (int)provoke(table, 0, nothing, 1);
}
