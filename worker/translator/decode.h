/* decode.h - what the translator needs to know of an instruction. */
#pragma once

#include "worker/translator/thread.h"

#define MAX_INSTRUCTION_LENGTH 15
#define NO_REGISTER 0xff

/* All but OP_PLAIN end a block. */
typedef enum {
    OP_PLAIN,
    OP_TRAP, /* Plain, but what follows may not be code. */
    OP_JUMP,
    OP_BRANCH,
    OP_LOOP, /* A branch with no 32-bit form: loop and jrcxz. */
    OP_CALL,
    OP_INDIRECT_JUMP,
    OP_INDIRECT_CALL,
    OP_RETURN,
    OP_SYSCALL,

    /* The translator gives these their results. */
    OP_CPUID,
    OP_XGETBV,
    OP_RDTSC,
    OP_RDTSCP,
    OP_RDPID,
    OP_RDRAND,

    /* These are never part of a block. */
    OP_INVALID,
    OP_CUT_OFF, /* Some of it lies in memory that is not executable. */
    OP_UNSUPPORTED,
} Operation;

enum {
    IS_RIP_RELATIVE = 1,
    IS_SHORT = 2,        /* Its target is one signed byte away. */
    MAY_WRITE_CODE = 4,  /* It stores, and not through the stack pointer. */
    MOVES_STACK = 8,     /* It writes the stack pointer. */
    WRITES_TOP = 16,     /* It stores where a return would read. */
    SWITCHES_STACK = 32, /* It copies another value into the stack pointer. */
    STORES = 64,         /* Other than by pushing. */
};

/* Sets of status flags, with the overflow flag moved into the first byte. */
typedef u8 Flags;

#define PACK_FLAGS(bits) ((Flags)(((bits) & STATUS_FLAGS) | ((bits) & FLAG_OVERFLOW) >> 10))
#define ALL_FLAGS PACK_FLAGS(STATUS_FLAGS)

/* What instructions have in common that differ only in their displacement and immediate. */
typedef struct {
    _Alignas(8) u8 length;
    u8 operation;
    u8 traits;
    u8 modrm_offset;
    Flags flags_read, flags_written;
    u8 spare;       /* A register that could address its RIP-relative operand. */
    u8 overwritten; /* A register that it replaces without reading it or faulting. */
} Shape;

typedef struct {
    u64 address;
    Shape shape;
    u8 bytes[MAX_INSTRUCTION_LENGTH + 1];
} Instruction;

/* Needs the lock. Reads nothing at or after `limit`. */
void decode(Instruction *instruction, u64 address, u64 limit);

static inline u64 instruction_end(const Instruction *instruction)
{
    return instruction->address + instruction->shape.length;
}

static inline int32_t read_32(const u8 *bytes)
{
    int32_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return value;
}

/* Of a direct jump, branch or call. */
static inline u64 instruction_target(const Instruction *instruction)
{
    const u8 *end = instruction->bytes + instruction->shape.length;
    bool is_short = instruction->shape.traits & IS_SHORT;
    return instruction_end(instruction) + (is_short ? (int8_t)end[-1] : read_32(end - 4));
}

/* Of a RIP-relative operand. */
static inline u64 instruction_operand(const Instruction *instruction)
{
    const u8 *displacement = instruction->bytes + instruction->shape.modrm_offset + 1;
    return instruction_end(instruction) + read_32(displacement);
}

/* Of a return. */
static inline bool pops_arguments(const Instruction *instruction)
{
    return instruction->shape.length >= 3 &&
           instruction->bytes[instruction->shape.length - 3] == 0xc2;
}
