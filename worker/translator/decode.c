/* decode.c - decode quickly, by remembering what Zydis said of each shape.
 *
 * Prefixes, opcode, ModRM and the base of SIB settle an instruction's shape, and even a large
 * program has only some thousands of those.
 */
#include "worker/translator/decode.h"

#include "worker/translator/zydis.h"

#define MEMO_BITS 14
#define MEMO_WAYS 8
#define MAX_KEY_LENGTH 7

typedef struct {
    u64 key;
    Shape shape;
} Memo;

static Memo memo[(1 << MEMO_BITS) + MEMO_WAYS];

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

static inline Opening opening_of(const u8 *bytes)
{
    int at = (bytes[0] & 0xf0) == 0x40; /* Too common, and too irregular, for a branch. */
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
static inline u64 key_of(const u8 *bytes, Opening opening)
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

/* The entry that holds the key, or one to put it in. */
static Memo *memo_for(u64 key)
{
    Memo *entry = &memo[key * 0x9e3779b97f4a7c15 >> (64 - MEMO_BITS)];

    for (int tries = 1; tries < MEMO_WAYS && entry->key != key && entry->key; tries++)
        entry++;
    return entry;
}

__attribute__((noinline)) static void decode_slowly(Instruction *instruction, size_t size)
{
    const u8 *bytes = memcpy(instruction->bytes, (void *)instruction->address, size);
    memset(instruction->bytes + size, 0, sizeof instruction->bytes - size);

    Opening opening = opening_of(bytes);
    Shape shape = instruction->shape = zydis_describe(bytes, size);
    if (shape.operation >= OP_INVALID || shape.modrm_offset > opening.length)
        return;

    if (!shape.modrm_offset && opening.short_opcode >= 0)
        lacks_modrm[opening.short_opcode] = true;

    u64 key = key_of(bytes, opening);
    if (key)
        *memo_for(key) = (Memo){ key, shape };
}

void decode(Instruction *instruction, u64 address, u64 limit)
{
    instruction->address = address;

    if (limit - address >= sizeof instruction->bytes) {
        __builtin_memcpy(instruction->bytes, (void *)address, sizeof instruction->bytes);

        u64 key = key_of(instruction->bytes, opening_of(instruction->bytes));
        const Memo *entry = memo_for(key);
        if (key && entry->key == key) {
            instruction->shape = entry->shape;
            return;
        }
    }
    decode_slowly(instruction, MIN(limit - address, MAX_INSTRUCTION_LENGTH));
}
