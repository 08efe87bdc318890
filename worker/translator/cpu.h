/* cpu.h - the processor as the program sees it, and its vector registers. */
#pragma once

#include "worker/translator/decode.h"

/* What XSAVE writes for everything up to AVX-512, whatever this processor has, and the mark that
 * the kernel puts after it. */
#define VECTOR_STATE_SIZE 2688

typedef struct {
    _Alignas(64) u8 legacy[464];
    u32 magic, extended_size;
    u64 features;
    u32 size, padding[7];
    u64 header[8];
    u8 extensions[VECTOR_STATE_SIZE - 576];
    u32 final_magic;
} VectorState;

/* Libraries use vector registers, and read their stack canary through FS. Both are the program's.
 */
typedef struct {
    VectorState vectors;
    u64 fs;
} Borrowed;

void registers_borrow(Borrowed *borrowed);
void registers_return(const Borrowed *borrowed);

/* The components that this machine has. */
u64 vectors_enabled(void);

void vectors_reset(void);
void vectors_save_for_handler(VectorState *state);
bool vectors_restore_after_handler(u64 address);

/* For AT_HWCAP. */
u32 cpu_basic_features(void);

/* The operand is a register's number, with its size in bytes above it. */
void cpu_emulate(Thread *thread, Operation operation, u8 operand);
