/* Code that changes, in each way that a program can change it. */
#include "bare.h"

typedef int Function(int);

extern const uint8_t adder[], adder_end[], patcher[], patcher_end[];

__asm__("adder: .byte 0xb8; .long 0; add %edi, %eax; ret\n"
        "adder_end:\n"
        /* It changes the instruction that comes right after the store. */
        "patcher: mov %dil, 1f + 1(%rip)\n"
        "1:  mov $0, %eax; ret\n"
        "patcher_end:");

static uint64_t sum;

static void heat(const uint8_t *code, int turns)
{
    for (int turn = 0; turn < turns; turn++)
        sum = sum * 5 + ((Function *)code)(turn);
}

static void write_adder(volatile uint8_t *code, uint8_t amount)
{
    copy(code, adder, adder_end);
    code[1] = amount;
}

static void rewrite_in_place(void)
{
    uint8_t *code = map(0, 2 * PAGE, ALL_ACCESS);

    for (int version = 1; version < 5; version++) {
        write_adder(code + PAGE - 3, version); /* Across two pages. */
        heat(code + PAGE - 3, version % 2 ? HOT : 2);
    }

    copy(code, patcher, patcher_end);
    heat(code, HOT);
}

static void rewrite_by_kernel(void)
{
    uint8_t *code = map(0, PAGE, ALL_ACCESS);
    int ends[2] = { 0 };

    write_adder(code, 1);
    heat(code, HOT);
    sys(SYS_pipe, ends);
    sys(SYS_write, ends[1], "*", 1);
    show(sys(SYS_read, ends[0], code + 1, 1));
    heat(code, HOT);
    show(sys(SYS_getcwd, code + 64, PAGE - 64) > 0);
}

static void rewrite_between_protections(void)
{
    uint8_t *code = map(0, PAGE, PROT_NONE);

    for (int version = 1; version < 4; version++) {
        if (version == 2)
            map((long)code, PAGE, PROT_NONE);
        sys(SYS_mprotect, code, PAGE, PROT_READ | PROT_WRITE);
        write_adder(code, version);
        sys(SYS_mprotect, code, PAGE, PROT_READ | PROT_EXEC);
        heat(code, HOT / 2);
    }
}

static void rewrite_through_alias(int sharing)
{
    long file = sys(SYS_memfd_create, "code", 0);
    sys(SYS_ftruncate, file, PAGE);
    uint8_t *data = (uint8_t *)sys(SYS_mmap, 0, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file);
    uint8_t *code = (uint8_t *)sys(SYS_mmap, 0, PAGE, PROT_READ | PROT_EXEC, sharing, file);

    for (int version = 1; version < 3; version++) {
        write_adder(data, version);
        heat(code, HOT / 2);
    }
}

__attribute__((noinline)) static int own_function(int value)
{
    __asm__("own_constant: .byte 0x05; .long 1" : "+a"(value) : : "cc");
    return value;
}

static void rewrite_own_text(void)
{
    extern uint8_t own_constant[];

    heat((uint8_t *)own_function, HOT / 2);
    sys(SYS_mprotect, (long)own_constant & -PAGE, PAGE, ALL_ACCESS);
    own_constant[1] = 9;
    heat((uint8_t *)own_function, HOT / 2);
}

int run(int count, char **arguments)
{
    rewrite_in_place();
    rewrite_by_kernel();
    rewrite_between_protections();
    rewrite_through_alias(MAP_SHARED);
    rewrite_through_alias(MAP_PRIVATE);
    rewrite_own_text();
    show(sum);
    return 0;
}
