/* switch.S - between the translator, translated code and the kernel. switch.h says what each does. */
#include <sys/syscall.h>

#include "worker/translator/layout.h"

#define THREAD(offset) %gs:(offset) - THREAD_SPAN
#define THREAD_RSP 32
#define FLAGS_UNFIT_FOR_C 0x40400 /* Alignment check and direction. */
#define LABEL(name) .globl name; name:

.macro each_register action
    .set offset, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    .ifnc \name, rsp
    \action \name
    .endif
    .set offset, offset + 8
    .endr
.endm

.macro save name
    mov %\name, THREAD(offset)
.endm

.macro load name
    mov THREAD(offset), %\name
.endm

    .text

LABEL(_start)
    mov %rsp, %rdi
    call start

LABEL(leave_cache)
    mov %rsp, THREAD(THREAD_RSP)
    mov THREAD(THREAD_STACK), %rsp
    pushfq
    popq THREAD(THREAD_FLAGS)
    each_register save
LABEL(dispatch_again)
    mov THREAD(THREAD_STACK), %rsp
    mov THREAD(THREAD_SELF), %rdi
    testl $FLAGS_UNFIT_FOR_C, THREAD(THREAD_FLAGS)
    jz 1f
    pushq $0
    popfq
1:  call dispatch
    movl $0, THREAD(THREAD_EXIT)
LABEL(enter_window)
    cmpl $0, THREAD(THREAD_ATTENTION)
    jne dispatch_again
    pushq THREAD(THREAD_FLAGS)
    popfq
    each_register load
    mov THREAD(THREAD_RSP), %rsp
    jmp *THREAD(THREAD_RESUME)
LABEL(enter_window_end)

LABEL(system_call)
    mov %rdi, %rax
    mov %rsi, %rdi
    mov %rdx, %rsi
    mov %rcx, %rdx
    mov %r8, %r10
    mov %r9, %r8
    mov 8(%rsp), %r9
    syscall
    ret

LABEL(call_interruptibly)
    mov (%rdi), %rax
    mov 16(%rdi), %rsi
    mov 24(%rdi), %rdx
    mov 32(%rdi), %r10
    mov 40(%rdi), %r8
    mov 48(%rdi), %r9
    mov 8(%rdi), %rdi
    xor %ecx, %ecx /* The instruction sets it, which tells a restart from a first try. */
LABEL(call_window)
    cmpl $0, THREAD(THREAD_ATTENTION)
    jne 1f
LABEL(call_instruction)
    syscall
LABEL(call_window_end)
    ret
1:  mov $CALL_NOT_STARTED, %rax
    ret

LABEL(try_copy)
    mov %rdx, %rcx
LABEL(copy_instruction)
    rep movsb
    mov $1, %eax
    ret
LABEL(copy_failure)
    xor %eax, %eax
    ret

LABEL(clone_thread)
    mov %rcx, %r10
    mov $SYS_clone, %eax
    syscall
    test %rax, %rax
    jz 1f
    ret
1:  mov %r9, %rdi
    call thread_begin

LABEL(exit_thread)
    movb $0, (%rdi)
    mov %esi, %edi
    mov $SYS_exit, %eax
    syscall

LABEL(return_from_signal)
    mov $SYS_rt_sigreturn, %eax
    syscall

    .section .note.GNU-stack, "", @progbits
