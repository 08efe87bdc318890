/* Code far from the code cache: anywhere, at a high fixed address, and where the translator keeps
 * its table of targets. */
#include "bare.h"

typedef long Function(long turn, long (*callback)(long));

extern const uint8_t sample[], sample_end[];

/* Its data lies one page after it. */
__asm__("sample: push %rbx; push %r15; push %r15; mov %rsi, sample + 4096(%rip)\n"
        "    add %rdi, sample + 4104(%rip); imul $3, sample + 4104(%rip), %r15\n"
        "    vmovq sample + 4104(%rip), %xmm9; vmovq %xmm9, %rbx\n"
        "    rorx $3, sample + 4104(%rip), %rdi; andn sample + 4104(%rip), %rdi, %rsi\n"
        "    lea sample(%rip), %rdi; lea 1f(%rip), %rax; sub %rax, %rdi; add %rsi, %rdi\n"
        "    call *sample + 4096(%rip); add %rax, %rbx; bt $1, %ebx; call 1f; adc %r15, %rbx\n"
        "    mov %rbx, %rax; pop %r15; pop %r15; pop %rbx\n"
        "1:  ret\n"
        "sample_end:");

static long triple(long value)
{
    return 3 * value;
}

static void run_at(long address)
{
    uint8_t *code = map(address, 2 * PAGE, PROT_READ | PROT_WRITE);
    uint64_t sum = 0;

    copy(code, sample, sample_end);
    sys(SYS_mprotect, code, PAGE, PROT_READ | PROT_EXEC);
    for (long turn = 0; turn < HOT / 2; turn++)
        sum = sum * 3 + ((Function *)code)(turn, triple);
    show(sum);
}

int run(int count, char **arguments)
{
    run_at(0);
    run_at(0x500000000000);
    run_at(0x100000000);
    return 0;
}
