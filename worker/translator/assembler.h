/* assembler.h - the few x86-64 instructions that the translator writes by itself. */
#pragma once

#include "worker/translator/thread.h"

#define CACHE_LINE 64
#define PATCH_SIZE 5 /* An opcode and a displacement. */
#define WIDE 0x48    /* The prefix for 64 bits. */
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

/* A cell is named by its offset in Cells. */
#define CELL(field) ((int32_t)offsetof(Cells, field))
#define COUNTER_CELL(counter) (CELL(counters) + 8 * (int32_t)(counter))
#define THREAD_CELL(field) (int32_t)(sizeof(Cells) + offsetof(Thread, field)) /* If private. */
#define SPILL CELL(spills[0])

#define put(code, ...) \
    put_bytes(code, (const u8[]){ __VA_ARGS__ }, sizeof((const u8[]){ __VA_ARGS__ }))

/* jmp [rax * 8 + TARGETS], without its displacement. */
#define TABLE_JUMP 0xff, 0x24, 0xc5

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

/* An instruction on a cell, with a register or an opcode extension, up to its immediate. */
static inline void put_cell_access(Code *code, u8 rex, u8 opcode, int reg, int32_t cell,
                                   int immediate_size)
{
    if (has_private_cells)
        put(code, 0x65);
    if (rex)
        put(code, rex | (reg >> 3) << 2);

    if (has_private_cells) {
        put(code, opcode, (reg & 7) << 3 | 4, 0x25);
        put_32(code, cell - sizeof(Cells) - THREAD_SPAN);
    } else {
        put(code, opcode, (reg & 7) << 3 | 5);
        put_displacement_to(code, SOLE_CELLS + cell - immediate_size);
    }
}

static inline void put_cell_store(Code *code, int32_t cell, int reg)
{
    put_cell_access(code, WIDE, OPCODE_STORE, reg, cell, 0);
}

static inline void put_cell_load(Code *code, int reg, int32_t cell)
{
    put_cell_access(code, WIDE, OPCODE_LOAD, reg, cell, 0);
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
    put_cell_store(code, SPILL, RAX);
    put(code, 0x9f, 0x0f, 0x90, 0xc0); /* lahf; seto al */
}

static inline void put_restore_flags(Code *code)
{
    put(code, 0x04, 0x7f, 0x9e); /* add al, 127; sahf */
    put_cell_load(code, RAX, SPILL);
}
