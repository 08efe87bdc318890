/* assembler.h - the few x86-64 instructions that the translator writes by itself. */
#pragma once

#include "worker/translator/thread.h"

#define CACHE_LINE 64
#define PATCH_SIZE 5 /* An opcode and a displacement. */
#define PADDING 0x2e /* A prefix that changes nothing. */

enum {
    OPCODE_STORE = 0x89,
    OPCODE_LOAD = 0x8b,
    OPCODE_LEA = 0x8d,
    OPCODE_CALL = 0xe8,
    OPCODE_JUMP = 0xe9,
    OPCODE_JRCXZ = 0xe3,
};

enum {
    IF_EQUAL = 4,
    IF_NOT_EQUAL = 5
};

typedef struct {
    u8 *next;
} Code;

/* A displacement from GS. */
#define THREAD_FIELD(field) ((int32_t)offsetof(Thread, field) - THREAD_SPAN)
#define THREAD_COUNTER(counter) (8 * ((int32_t)(counter) - (int32_t)MAX_COUNTERS) - THREAD_SPAN)
#define SPILL THREAD_FIELD(spills[0])

#define put(code, ...) \
    put_bytes(code, (const u8[]){ __VA_ARGS__ }, sizeof((const u8[]){ __VA_ARGS__ }))

/* jmp [r11 * 8 + TARGETS], without its displacement. */
#define TABLE_JUMP 0x42, 0xff, 0x24, 0xdd

static inline u32 here(const Code *code)
{
    return (u64)code->next;
}

static inline bool fits_32(u64 value)
{
    return (long)value == (int32_t)value;
}

__attribute__((always_inline)) static inline void put_bytes(Code *code, const void *bytes, int size)
{
    __builtin_memcpy(code->next, bytes, size);
    code->next += size;
}

static inline void put_32(Code *code, u32 value)
{
    put_bytes(code, &value, sizeof value);
}

static inline void put_displacement_to(Code *code, u64 target)
{
    put_32(code, target - here(code) - 4);
}

static inline void put_jump(Code *code, u64 target)
{
    put(code, OPCODE_JUMP);
    put_displacement_to(code, target);
}

static inline void put_branch(Code *code, int condition, u64 target)
{
    put(code, 0x0f, 0x80 | condition);
    put_displacement_to(code, target);
}

/* Makes the short jump that ends at `end` lead here. */
static inline void land_short_jump(const Code *code, u8 *end)
{
    end[-1] = code->next - end;
}

/* An instruction on 64 bits at gs:[field], with a register or an opcode extension. */
static inline void put_thread_access(Code *code, u8 opcode, int reg, int32_t field)
{
    put(code, 0x65, 0x48 | (reg >> 3) << 2, opcode, (reg & 7) << 3 | 4, 0x25);
    put_32(code, field);
}

static inline void put_thread_store(Code *code, int32_t field, int reg)
{
    put_thread_access(code, OPCODE_STORE, reg, field);
}

static inline void put_thread_load(Code *code, int reg, int32_t field)
{
    put_thread_access(code, OPCODE_LOAD, reg, field);
}

static inline void put_thread_store_32(Code *code, int32_t field, u32 value)
{
    put(code, 0x65, 0xc7, 0x04, 0x25);
    put_32(code, field);
    put_32(code, value);
}

static inline void put_load_constant(Code *code, int reg, u64 value)
{
    put(code, 0x48 | reg >> 3, 0xb8 | (reg & 7));
    put_bytes(code, &value, sizeof value);
}

/* lea reg, [reg + amount], which leaves the flags alone. */
static inline void put_add_quietly(Code *code, int reg, int32_t amount)
{
    bool is_short = amount == (int8_t)amount;

    put(code, reg < R8 ? 0x48 : 0x4d, OPCODE_LEA, (is_short ? 0x40 : 0x80) | (reg & 7) * 9);
    if ((reg & 7) == RSP)
        put(code, 0x24);
    if (is_short)
        put(code, amount);
    else
        put_32(code, amount);
}

/* Moves the address that a call instruction pushed to the return stack: pop gs:[esp]. */
static inline void put_keep_return(Code *code)
{
    put(code, 0x65, 0x67, 0x8f, 0x04, 0x24);
}

static inline void put_save_flags(Code *code)
{
    put_thread_store(code, SPILL, RAX);
    put(code, 0x9f, 0x0f, 0x90, 0xc0); /* lahf; seto al */
}

static inline void put_restore_flags(Code *code)
{
    put(code, 0x04, 0x7f, 0x9e); /* add al, 127; sahf */
    put_thread_load(code, RAX, SPILL);
}
