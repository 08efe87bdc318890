/* cpu.c - instructions whose results would differ between runs or machines.
 *
 * The model is a Haswell with exactly the features of x86-64-v3, plus AES, carry-less multiply and
 * RDRAND, which every such processor has. It lacks ERMS, so that libraries copy memory in loops
 * and a large copy does not count as one instruction.
 */
#include "worker/translator/cpu.h"

#include <cpuid.h>

#include "worker/translator/clock.h"
#include "worker/translator/random.h"
#include "worker/translator/world.h"

#define ANY_SUBLEAF UINT32_MAX
#define MODEL_COMPONENTS 7 /* x87, SSE and AVX. */

#define BASIC_FEATURES 0x178bfbff /* Up to SSE2, and several cores. */
#define FEATURES                                                                              \
    (bit_SSE3 | bit_PCLMUL | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B | bit_SSE4_1 | bit_SSE4_2 | \
     bit_MOVBE | bit_POPCNT | bit_AES | bit_XSAVE | bit_OSXSAVE | bit_AVX | bit_F16C | bit_RDRND)

#define CACHE(type, level, sharers, ways, sets)                                              \
    { (PINNED_CPU_COUNT - 1) << 26 | ((sharers) - 1) << 14 | 1 << 8 | (level) << 5 | (type), \
      ((ways) - 1) << 22 | 63, (sets) - 1, 0 }

typedef struct {
    u32 eax, ebx, ecx, edx;
} Answer;

static const struct {
    u32 leaf, subleaf;
    Answer answer;
} model[] = {
    { 0, ANY_SUBLEAF, { 0xd, signature_INTEL_ebx, signature_INTEL_ecx, signature_INTEL_edx } },
    { 1, ANY_SUBLEAF, { 0x306c3, PINNED_CPU_COUNT << 16 | 8 << 8, FEATURES, BASIC_FEATURES } },
    { 2, ANY_SUBLEAF, { 0xff01, 0, 0, 0 } },           /* "See leaf 4." */
    { 4, 0, CACHE(1, 1, 1, 8, 64) },                   /* 32 KB of data, */
    { 4, 1, CACHE(2, 1, 1, 8, 64) },                   /* 32 KB of code, */
    { 4, 2, CACHE(3, 2, 1, 8, 512) },                  /* 256 KB, */
    { 4, 3, CACHE(3, 3, PINNED_CPU_COUNT, 16, 8192) }, /* and 8 MB. */
    { 7, 0, { 0, bit_BMI | bit_AVX2 | bit_BMI2, 0, 0 } },
    { 0xb, 0, { 0, 1, 1 << 8, 0 } },
    { 0xb, 1, { 1, PINNED_CPU_COUNT, 2 << 8 | 1, 0 } },

    /* With room for what the real XSAVE writes if a program uses AVX-512 without asking. */
    { 0xd, 0, { MODEL_COMPONENTS, VECTOR_STATE_SIZE, VECTOR_STATE_SIZE, 0 } },
    { 0xd, 2, { 256, 576, 0, 0 } },

    { 0x80000000, ANY_SUBLEAF, { 0x80000008, 0, 0, 0 } },
    { 0x80000001, ANY_SUBLEAF, { 0, 0, bit_LAHF_LM | bit_ABM, 0x28100800 } },
    { 0x80000002, ANY_SUBLEAF, { 0x65726174, 0x36387820, 0x2d34362d, 0x3376 } }, /* Its name. */
    { 0x80000006, ANY_SUBLEAF, { 0, 0, 0x01006040, 0 } },
    { 0x80000007, ANY_SUBLEAF, { 0, 0, 0, 1 << 8 } }, /* The time stamp has a constant rate. */
    { 0x80000008, ANY_SUBLEAF, { 48 << 8 | 46, 0, 0, 0 } },
};

/* Without what tells the cores apart. */
static Answer ask_processor(u32 leaf, u32 subleaf)
{
    Answer answer;
    __cpuid_count(leaf, subleaf, answer.eax, answer.ebx, answer.ecx, answer.edx);

    if (leaf == 1)
        answer.ebx &= 0x00ffffff;
    else if (leaf == 0xb || leaf == 0x1f || leaf == 0x80000026)
        answer.edx = 0;
    else if (leaf == 0x8000001e)
        answer = (Answer){ .ebx = answer.ebx & 0xff00 };
    return answer;
}

static Answer ask(u32 leaf, u32 subleaf)
{
    if (world->settings.shows_native_cpu)
        return ask_processor(leaf, subleaf);

    for (size_t i = 0; i < LENGTH(model); i++) {
        if (model[i].leaf == leaf &&
            (model[i].subleaf == ANY_SUBLEAF || model[i].subleaf == subleaf))
            return model[i].answer;
    }
    return (Answer){ 0 };
}

u32 cpu_basic_features(void)
{
    return ask(1, 0).edx;
}

static void set_pair(Thread *thread, u64 value)
{
    thread->registers[RAX] = (u32)value;
    thread->registers[RDX] = value >> 32;
}

static void give_random(Thread *thread, u64 *destination, int size)
{
    u64 value = random_next(&thread->random);

    *destination = size == 8   ? value
                   : size == 4 ? (u32)value
                               : (*destination & ~0xffffUL) | (u16)value;
    thread->flags = (thread->flags & ~STATUS_FLAGS) | FLAG_CARRY;
}

void cpu_emulate(Thread *thread, Operation operation, u8 operand)
{
    u64 *registers = thread->registers, *destination = &registers[operand % REGISTERS];

    if (operation == OP_CPUID) {
        Answer answer = ask(registers[RAX], registers[RCX]);
        registers[RAX] = answer.eax;
        registers[RBX] = answer.ebx;
        registers[RCX] = answer.ecx;
        registers[RDX] = answer.edx;
    } else if (operation == OP_XGETBV) {
        set_pair(thread, world->settings.shows_native_cpu ? vectors_enabled() : MODEL_COMPONENTS);
    } else if (operation == OP_RDRAND) {
        give_random(thread, destination, operand >> 4);
    } else if (operation == OP_RDPID) {
        *destination = 0;
    } else {
        set_pair(thread, clock_read(thread, CLOCK_MONOTONIC));
        if (operation == OP_RDTSCP)
            registers[RCX] = 0;
    }
}
