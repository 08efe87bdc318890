/* bare.h - for programs without a C library, whose every instruction the oracle can check. */
#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/ucontext.h>

/* Enough turns for a loop to become a trace, and to leave it in every way. */
#define HOT 1200

#define PAGE 4096L
#define ALL_ACCESS (PROT_READ | PROT_WRITE | PROT_EXEC)

#define sys(...) SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_PADDED(number, a, b, c, d, e, f, ...) \
    system_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

long system_call(long number, long a, long b, long c, long d, long e, long f);
void return_from_handler(void);
int run(int count, char **arguments);

__asm__(".globl _start\n"
        "_start: mov (%rsp), %edi; lea 8(%rsp), %rsi; call run\n"
        "    mov %eax, %edi; mov $231, %eax; syscall\n"
        "system_call: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "    mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9; syscall; ret\n"
        "return_from_handler: mov $15, %eax; syscall");

static inline void show(uint64_t value)
{
    char line[17];

    for (int i = 0; i < 16; i++)
        line[i] = "0123456789abcdef"[value >> (60 - 4 * i) & 15];
    line[16] = '\n';
    sys(SYS_write, 1, line, sizeof line);
}

static inline void handle(int number, void (*handler)(int, siginfo_t *, void *), long flags)
{
    const long has_restorer = 0x04000000;
    long action[] = { (long)handler, flags | SA_SIGINFO | has_restorer, (long)return_from_handler,
                      0 };
    sys(SYS_rt_sigaction, number, action, 0, 8);
}

static inline greg_t *registers_in(void *context)
{
    return ((ucontext_t *)context)->uc_mcontext.gregs;
}

static inline uint8_t *map(long address, long size, int protection)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0);
    return (uint8_t *)sys(SYS_mmap, address, size, protection, flags, -1);
}

static inline void copy(volatile uint8_t *to, const uint8_t *from, const uint8_t *end)
{
    while (from < end)
        *to++ = *from++;
}
