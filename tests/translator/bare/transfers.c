/* Every way to pass control, with flags and the red zone alive across each. */
#include "bare.h"

long exercise(long turn);

__asm__("exercise: push %rbx; xor %ebx, %ebx\n"
        /* A call that only asks where it is. */
        "    movq $5, -16(%rsp); call 1f\n"
        "1:  pop %rax; add -16(%rsp), %rbx\n"
        /* Flags into a function and out of it. */
        "    bt $0, %edi; call flip_carry; adc %rbx, %rbx\n"
        "    lea flip_carry(%rip), %r11; bt $1, %edi; call *%r11; adc %rbx, %rbx\n"
        "    bt $2, %edi; call pass_on; adc %rbx, %rbx\n"
        /* An indirect jump through the red zone, and a return used as a jump. */
        "    lea 2f(%rip), %rax; mov %rax, -8(%rsp); mov $7, %r11d; cmp $600, %edi; jmp *-8(%rsp)\n"
        "2:  adc %r11, %rbx; lea 3f(%rip), %rax; push %rax; bt $3, %edi; ret\n"
        "3:  adc %rbx, %rbx\n"
        /* A return that pops arguments, one past inline data, and one from two calls deep. */
        "    push %rdi; push %rdi; call add_arguments\n"
        "    call skip_data; .byte 0x06, 0x07\n"
        "    call outer; add $3, %rbx\n"
        /* Flags through a return that goes elsewhere, as when Go preempts a goroutine. */
        "    bt $5, %edi; call go_astray; cmp %eax, %eax; adc %rbx, %rbx\n"
        /* The branches that have only a short form. */
        "    mov %edi, %ecx; and $3, %ecx; jrcxz 5f\n"
        "4:  lea 1(%rbx, %rcx), %rbx; loop 4b\n"
        /* Flags across a system call. */
        "5:  mov $102, %eax; bt $4, %edi; syscall; adc %rbx, %rbx\n"
        "    mov %rbx, %rax; pop %rbx; rep ret\n"

        "flip_carry: cmc; ret\n"
        "pass_on: call flip_carry; ret\n"
        "add_arguments: add 8(%rsp), %rbx; add 16(%rsp), %rbx; ret $16\n"
        "skip_data: addq $2, (%rsp); ret\n"
        "go_astray: pop %rax; lea 2(%rax), %rax; push %rax; jmp 6f\n"
        "6:  ret\n"
        "outer: call inner; ud2\n"
        "inner: add $8, %rsp; ret");

static long descend(long depth)
{
    volatile long here = depth;
    return depth ? descend(depth - 1) + here : 0;
}

int run(int count, char **arguments)
{
    uint64_t sum = descend(2500);

    for (long turn = 0; turn < HOT; turn++)
        sum = sum * 31 + exercise(turn);
    show(sum);
    return 3;
}
