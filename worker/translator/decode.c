/* decode.c - decode quickly, by remembering what Zydis said of each shape.
 *
 * Prefixes, opcode, ModRM and the base of SIB settle an instruction's shape, and even a large
 * program has only some thousands of those.
 */
#include "worker/translator/decode.h"

#include "worker/translator/zydis.h"

#define MEMO_BITS 13
#define MAX_KEY_LENGTH 7
#define LOOKAHEAD 32

static struct {
    u64 key;
    Shape shape;
} memo[1 << MEMO_BITS];

/* Learned, for one-byte opcodes and then for those after 0F. */
static bool lacks_modrm[2 * 256];

static const bool is_prefix[256] = {
    [0x26] = true,          [0x2e] = true, [0x36] = true, [0x3e] = true,
    [0x40 ... 0x4f] = true, [0x64] = true, [0x65] = true, [0x66] = true,
    [0x67] = true,          [0xf0] = true, [0xf2] = true, [0xf3] = true,
};

typedef struct {
    int length;       /* Up to and with the opcode. */
    int short_opcode; /* An index into lacks_modrm, or -1. */
} Opening;

static Opening opening_of(const u8 *bytes)
{
    int at = 0;
    while (at < MAX_KEY_LENGTH && is_prefix[bytes[at]])
        at++;

    switch (bytes[at]) {
    case 0x0f:
        if (bytes[at + 1] == 0x38 || bytes[at + 1] == 0x3a)
            return (Opening){ at + 3, -1 };
        return (Opening){ at + 2, 256 + bytes[at + 1] };
    case 0xc5:
        return (Opening){ at + 3, -1 };
    case 0xc4:
        return (Opening){ at + 4, -1 };
    case 0x62:
        return (Opening){ at + 5, -1 };
    default:
        return (Opening){ at + 1, bytes[at] };
    }
}

/* Zero if it would be too long. It may take in more bytes than it needs, but never fewer. */
static u64 key_of(const u8 *bytes, Opening opening)
{
    bool has_modrm = opening.short_opcode < 0 || !lacks_modrm[opening.short_opcode];
    int length = opening.length + has_modrm;
    if (length > MAX_KEY_LENGTH)
        return 0;

    u8 modrm = bytes[opening.length], sib = bytes[length];
    bool has_sib = has_modrm & (modrm < 0xc0) & ((modrm & 7) == RSP);
    u64 addressing = ((sib & 7) | ((sib >> 3 & 7) == RSP) << 3) & -(u64)has_sib;

    u64 word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return (word & ((1UL << 8 * length) - 1)) | (0x80 | addressing) << 56;
}

static Shape shape_of(const u8 *bytes, size_t size)
{
    Opening opening = opening_of(bytes);
    u64 key = key_of(bytes, opening);
    __auto_type entry = &memo[key * 0x9e3779b97f4a7c15 >> (64 - MEMO_BITS)];

    if (key && entry->key == key && entry->shape.length <= size)
        return entry->shape;

    Shape shape = zydis_describe(bytes, size);
    if (shape.operation >= OP_INVALID || shape.modrm_offset > opening.length)
        return shape;

    if (!shape.modrm_offset && opening.short_opcode >= 0)
        lacks_modrm[opening.short_opcode] = true;
    entry->key = key;
    entry->shape = shape;
    return shape;
}

void decode(Instruction *instruction, u64 address, u64 limit)
{
    size_t size = limit - address;

    if (size >= sizeof instruction->bytes) {
        __builtin_memcpy(instruction->bytes, (void *)address, sizeof instruction->bytes);
        size = MAX_INSTRUCTION_LENGTH;
    } else {
        memset(instruction->bytes, 0, sizeof instruction->bytes);
        memcpy(instruction->bytes, (void *)address, size);
    }

    instruction->address = address;
    instruction->shape = shape_of(instruction->bytes, size);
}

Liveness flags_live_at(u64 address, u64 start, u64 end)
{
    Flags unknown = ALL_FLAGS, read = 0;

    for (int i = 0; i < LOOKAHEAD && unknown && address >= start && address < end; i++) {
        Instruction instruction;
        decode(&instruction, address, end);

        Shape shape = instruction.shape;
        read |= shape.flags_read & unknown;
        unknown &= ~(shape.flags_read | shape.flags_written);

        if (shape.operation == OP_PLAIN)
            address = instruction_end(&instruction);
        else if (shape.operation == OP_JUMP || shape.operation == OP_CALL)
            address = instruction_target(&instruction);
        else
            break;
    }
    return (Liveness){ .possibly = read | unknown, .surely = read };
}
