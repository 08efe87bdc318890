/* vectors.c - save and restore the floating-point and vector registers. */
#include "worker/translator/cpu.h"

#define COMPONENTS 0xe7 /* x87, SSE, AVX, and the three parts of AVX-512. */
#define LEGACY_COMPONENTS 0x3
#define MXCSR_OFFSET 24
#define MXCSR_DEFAULT 0x1f80
#define MAGIC 0x46505853
#define FINAL_MAGIC 0x46505845

static void vectors_save(VectorState *state)
{
    for (size_t i = 0; i < LENGTH(state->header); i++)
        state->header[i] = 0;
    __asm__ volatile("xsave64 %0" : "+m"(*state) : "a"(COMPONENTS), "d"(0) : "memory");
}

static void vectors_restore(const VectorState *state)
{
    __asm__ volatile("xrstor64 %0" : : "m"(*state), "a"(COMPONENTS), "d"(0) : "memory");
}

void registers_borrow(Borrowed *borrowed)
{
    static const u64 thread_block[8];

    vectors_save(&borrowed->vectors);
    __asm__ volatile("rdfsbase %0; wrfsbase %1" : "=&r"(borrowed->fs) : "r"(thread_block));
}

void registers_return(const Borrowed *borrowed)
{
    __asm__ volatile("wrfsbase %0" : : "r"(borrowed->fs) : "memory");
    vectors_restore(&borrowed->vectors);
}

void vectors_reset(void)
{
    static const VectorState initial = {
        .legacy = { [MXCSR_OFFSET] = MXCSR_DEFAULT & 0xff, MXCSR_DEFAULT >> 8 },
    };
    vectors_restore(&initial);
}

u64 vectors_enabled(void)
{
    u32 low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (u64)high << 32 | low;
}

void vectors_save_for_handler(VectorState *state)
{
    memset(state, 0, sizeof *state);
    vectors_save(state);

    /* So that a handler's changes to these take effect. */
    state->header[0] |= LEGACY_COMPONENTS;

    state->magic = MAGIC;
    state->extended_size = VECTOR_STATE_SIZE + sizeof state->final_magic;
    state->features = vectors_enabled() & COMPONENTS;
    state->size = VECTOR_STATE_SIZE;
    state->final_magic = FINAL_MAGIC;
}

bool vectors_restore_after_handler(u64 address)
{
    VectorState state;

    if (!address) {
        vectors_reset();
        return true;
    }
    if (!read_program(&state, address, offsetof(VectorState, header)))
        return false;

    u64 present = LEGACY_COMPONENTS;
    if (state.magic == MAGIC) {
        if (!read_program(&state, address, VECTOR_STATE_SIZE))
            return false;
        present = state.header[0] & vectors_enabled() & COMPONENTS;
    }

    /* Reserved bits would make the restore fault. */
    memset(state.header, 0, sizeof state.header);
    memset(state.legacy + MXCSR_OFFSET + 2, 0, 2);
    state.header[0] = present;
    vectors_restore(&state);
    return true;
}
