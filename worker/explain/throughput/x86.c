#include "worker/explain/throughput/x86.h"

#include "worker/explain/decode.h"

#include <gelf.h>
#include <string.h>

/* Without its operands, which take most of the time. */
static bool decode(const Step *step, ZydisDecodedInstruction *instruction)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return step->bytes && ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, step->bytes,
                                                                     step->length, instruction));
}

static Role role_of(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_ENDBR64:
    case ZYDIS_MNEMONIC_INT3:
        return ROLE_PADDING;
    default:
        return instruction->attributes &
                       (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)
                   ? ROLE_REPEATED
                   : ROLE_WORK;
    }
}

Role x86_role(const Step *step)
{
    ZydisDecodedInstruction instruction;
    return decode(step, &instruction) ? role_of(&instruction) : ROLE_UNKNOWN;
}

bool x86_is_computed_jump(const Step *step)
{
    ZydisDecodedInstruction instruction;
    return step->flow == FLOW_JUMP && decode(step, &instruction) &&
           !(instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE);
}

/* Only a program that is linked for one place has addresses as plain numbers. */
static bool is_address(const Binary *binary, gint64 number)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(binary_elf(binary), &header) || header.e_type != ET_EXEC)
        return false;

    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary_elf(binary), i, &segment); i++)
        if (segment.p_type == PT_LOAD && (guint64)number - segment.p_vaddr <= segment.p_memsz)
            return true;
    return false;
}

static void append_code(GString *code, const Binary *binary, const Step *step)
{
    ZydisDecodedInstruction instruction;
    if (!decode(step, &instruction))
        return;

    guint8 bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    memcpy(bytes, step->bytes, step->length);

    const ZydisDecodedInstructionRaw *raw = &instruction.raw;
    if (instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE ||
        (raw->disp.size >= 32 && is_address(binary, raw->disp.value)))
        memset(bytes + raw->disp.offset, 0, raw->disp.size / 8);
    if (raw->imm[0].is_relative ||
        (raw->imm[0].size >= 32 && is_address(binary, raw->imm[0].value.s)))
        memset(bytes + raw->imm[0].offset, 0, raw->imm[0].size / 8);

    for (guint i = 0; i < step->length; i++) {
        g_string_append(code, i == 0 ? "[0x" : " 0x");
        g_string_append_c(code, "0123456789abcdef"[bytes[i] >> 4]);
        g_string_append_c(code, "0123456789abcdef"[bytes[i] & 15]);
    }
    g_string_append(code, "]\n");
}

char *x86_code(const Binary *binary, const GArray *steps)
{
    GString *code = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++)
        append_code(code, binary, &g_array_index(steps, Step, i));
    return g_string_free(code, FALSE);
}

/* Registers are numbered as they first appear, which keeps what depends on what. */
typedef struct {
    const Binary *binary;
    GChecksum *digest;
    guint16 numbers[ZYDIS_REGISTER_MAX_VALUE + 1], count;
} Shape;

static void add_number(Shape *shape, guint64 number)
{
    g_checksum_update(shape->digest, (const guchar *)&number, sizeof number);
}

static void add_register(Shape *shape, ZydisRegister part)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
    guint16 *number = &shape->numbers[whole != ZYDIS_REGISTER_NONE ? whole : part];

    if (part != ZYDIS_REGISTER_NONE && *number == 0)
        *number = ++shape->count;
    add_number(shape, *number);
}

static void add_operand(Shape *shape, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        if (!operand->imm.is_relative && !is_address(shape->binary, operand->imm.value.s))
            add_number(shape, operand->imm.value.u);
        return;
    }

    add_number(shape, operand->type << 16 | operand->size);
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        add_register(shape, operand->reg.value);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        add_register(shape, operand->mem.base);
        add_register(shape, operand->mem.index);
    }
}

/* Returns the instruction's length, or 0 if the bytes are none. */
static size_t add_instruction(Shape *shape, guint64 address)
{
    Decoded decoded;
    if (!decode_at(shape->binary, address, &decoded))
        return 0;

    if (role_of(&decoded.instruction) != ROLE_PADDING) {
        add_number(shape, decoded.instruction.mnemonic << 1 |
                              !!(decoded.instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK));
        for (guint i = 0; i < decoded.instruction.operand_count_visible; i++)
            add_operand(shape, &decoded.operands[i]);
    }
    return decoded.instruction.length;
}

char *x86_shape(const Binary *binary, const GArray *steps)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    Shape shape = { .binary = binary, .digest = digest };

    for (guint i = 0; i < steps->len; i++)
        add_instruction(&shape, g_array_index(steps, Step, i).address);
    return g_strdup(g_checksum_get_string(digest));
}

char *x86_fingerprint(const Routine *routine)
{
    if (!routine->symbol)
        return NULL;

    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    Shape shape = { .binary = routine->image->binary, .digest = digest };

    for (guint64 at = 0, length = 1; length > 0 && at < routine->symbol->size; at += length)
        length = add_instruction(&shape, routine->symbol->address + at);
    return g_strdup(g_checksum_get_string(digest));
}

/* Which way a branch is turned depends on the layout alone. A lock makes another operation, though
 * llvm-mca may see little difference. */
static guint operation_of(const Step *step)
{
    ZydisDecodedInstruction instruction;
    if (step->flow == FLOW_BRANCH)
        return ZYDIS_MNEMONIC_JZ;
    if (!decode(step, &instruction) || instruction.attributes & ZYDIS_ATTRIB_HAS_LOCK)
        return ZYDIS_MNEMONIC_INVALID;
    return instruction.mnemonic;
}

double x86_likeness(const GArray *left, const GArray *right)
{
    guint spare[ZYDIS_MNEMONIC_MAX_VALUE + 1] = { 0 }, shared = 0;

    for (guint i = 0; i < left->len; i++)
        spare[operation_of(&g_array_index(left, Step, i))]++;
    for (guint i = 0; i < right->len; i++) {
        guint *count = &spare[operation_of(&g_array_index(right, Step, i))];
        shared += *count > 0;
        *count -= *count > 0;
    }
    return 2.0 * shared / MAX(left->len + right->len, 1);
}
