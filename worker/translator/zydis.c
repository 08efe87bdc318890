/* zydis.c - turn what Zydis decodes into a Shape. */
#include "worker/translator/zydis.h"

#include "worker/sandbox/runner/sheet.h"

#include <Zydis/Decoder.h>

#include "worker/translator/cpu.h"
#include "worker/translator/library.h"

static ZydisDecoder decoder;
static __typeof__(ZydisDecoderDecodeInstruction) *decode_instruction;
static __typeof__(ZydisDecoderDecodeOperands) *decode_operands;

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

void zydis_load(void)
{
    Library library =
        library_load(sys(SYS_access, ZYDIS_IN_IMAGE, 0) == 0 ? ZYDIS_IN_IMAGE : ZYDIS_PATH);
    __typeof__(ZydisDecoderInit) *initialize = library_find(&library, "ZydisDecoderInit");
    decode_instruction = library_find(&library, "ZydisDecoderDecodeInstruction");
    decode_operands = library_find(&library, "ZydisDecoderDecodeOperands");

    Borrowed borrowed;
    registers_borrow(&borrowed);
    initialize(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    registers_return(&borrowed);
}

/* The 64-bit register that holds this one, or NO_REGISTER. */
static u8 number_of(ZydisRegister name)
{
    if (name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_BL)
        return name - ZYDIS_REGISTER_AL;
    if (name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_R15B)
        return name - ZYDIS_REGISTER_AH;
    if (name >= ZYDIS_REGISTER_AX && name <= ZYDIS_REGISTER_R15)
        return (name - ZYDIS_REGISTER_AX) % REGISTERS;
    return NO_REGISTER;
}

static Operation operation_of_transfer(const ZydisDecodedInstruction *instruction)
{
    bool is_direct = instruction->raw.imm[0].is_relative;

    if (instruction->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return OP_UNSUPPORTED;
    if (instruction->mnemonic == ZYDIS_MNEMONIC_RET)
        return OP_RETURN;
    if (instruction->mnemonic == ZYDIS_MNEMONIC_CALL)
        return is_direct ? OP_CALL : OP_INDIRECT_CALL;
    return is_direct ? OP_JUMP : OP_INDIRECT_JUMP;
}

static Operation operation_of(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
    case ZYDIS_MNEMONIC_CALL:
    case ZYDIS_MNEMONIC_RET:
        return operation_of_transfer(instruction);
    case ZYDIS_MNEMONIC_LOOP:
    case ZYDIS_MNEMONIC_LOOPE:
    case ZYDIS_MNEMONIC_LOOPNE:
    case ZYDIS_MNEMONIC_JECXZ:
    case ZYDIS_MNEMONIC_JRCXZ:
        return OP_LOOP;
    case ZYDIS_MNEMONIC_SYSCALL:
        return OP_SYSCALL;
    case ZYDIS_MNEMONIC_CPUID:
        return OP_CPUID;
    case ZYDIS_MNEMONIC_XGETBV:
        return OP_XGETBV;
    case ZYDIS_MNEMONIC_RDTSC:
        return OP_RDTSC;
    case ZYDIS_MNEMONIC_RDTSCP:
        return OP_RDTSCP;
    case ZYDIS_MNEMONIC_RDPID:
        return OP_RDPID;
    case ZYDIS_MNEMONIC_RDRAND:
    case ZYDIS_MNEMONIC_RDSEED:
        return OP_RDRAND;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_UD2:
        return OP_TRAP;
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
    case ZYDIS_MNEMONIC_SYSENTER:
    case ZYDIS_MNEMONIC_XBEGIN:
    case ZYDIS_MNEMONIC_RDGSBASE:
    case ZYDIS_MNEMONIC_WRGSBASE:
        return OP_UNSUPPORTED;
    default:
        return instruction->raw.imm[0].is_relative ? OP_BRANCH : OP_PLAIN;
    }
}

/* Only where that is certain: a shift by zero, an empty `rep` and "undefined" all keep flags. */
static Flags flags_written_by(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_ADC:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_CMPXCHG:
    case ZYDIS_MNEMONIC_COMISD:
    case ZYDIS_MNEMONIC_COMISS:
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_POPCNT:
    case ZYDIS_MNEMONIC_PTEST:
    case ZYDIS_MNEMONIC_SBB:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_UCOMISD:
    case ZYDIS_MNEMONIC_UCOMISS:
    case ZYDIS_MNEMONIC_VCOMISD:
    case ZYDIS_MNEMONIC_VCOMISS:
    case ZYDIS_MNEMONIC_VPTEST:
    case ZYDIS_MNEMONIC_VUCOMISD:
    case ZYDIS_MNEMONIC_VUCOMISS:
    case ZYDIS_MNEMONIC_XADD:
    case ZYDIS_MNEMONIC_XOR:
        return ALL_FLAGS;
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_INC:
        return ALL_FLAGS & ~FLAG_CARRY;
    default:
        return 0;
    }
}

static u8 register_overwritten_by(const Decoded *decoded)
{
    const ZydisDecodedOperand *to = &decoded->operands[0], *from = &decoded->operands[1];
    ZydisMnemonic mnemonic = decoded->instruction.mnemonic;

    bool is_move = mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_LEA;
    if ((!is_move && mnemonic != ZYDIS_MNEMONIC_POP) || to->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        to->size < 32 || number_of(to->reg.value) == RSP)
        return NO_REGISTER;

    u8 number = number_of(to->reg.value);
    if (from->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return number_of(from->reg.value) == number ? NO_REGISTER : number;
    if (from->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        bool has_index = decoded->instruction.attributes & ZYDIS_ATTRIB_HAS_SIB;
        if (mnemonic != ZYDIS_MNEMONIC_LEA || has_index || number_of(from->mem.base) == number)
            return NO_REGISTER;
    }
    return number;
}

/* Without a base register the prefix's B bit means nothing, but with one it will. */
static bool extends_base(const ZydisDecodedInstruction *instruction)
{
    switch (instruction->encoding) {
    case ZYDIS_INSTRUCTION_ENCODING_XOP:
        return !instruction->raw.xop.B;
    case ZYDIS_INSTRUCTION_ENCODING_VEX:
        return !instruction->raw.vex.B;
    case ZYDIS_INSTRUCTION_ENCODING_EVEX:
        return !instruction->raw.evex.B;
    default:
        return instruction->raw.rex.B;
    }
}

static u8 spare_register(const Decoded *decoded)
{
    u32 used = 1 << RSP | 1 << R12; /* As a base, these would need a SIB byte. */

    for (int i = 0; i < decoded->instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            number_of(operand->reg.value) != NO_REGISTER)
            used |= 1 << number_of(operand->reg.value);
    }

    u8 spare = extends_base(&decoded->instruction) ? R15 : RDI;
    while (used & 1 << spare)
        spare--;
    return spare;
}

static void note_memory(Shape *shape, const Decoded *decoded, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    bool is_accessed =
        operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN && instruction->mnemonic != ZYDIS_MNEMONIC_NOP;

    if ((operand->mem.segment == ZYDIS_REGISTER_GS && is_accessed) ||
        operand->mem.base == ZYDIS_REGISTER_EIP)
        shape->operation = OP_UNSUPPORTED;

    if (operand->mem.base == ZYDIS_REGISTER_RIP) {
        shape->traits |= IS_RIP_RELATIVE;
        shape->spare = spare_register(decoded);
    }

    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) {
        if (operand->mem.base != ZYDIS_REGISTER_RSP)
            shape->traits |= STORES | MAY_WRITE_CODE;
        else if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
            shape->traits |= WRITES_TOP;
        else if (!instruction->raw.disp.size && !operand->mem.index)
            shape->traits |= STORES | WRITES_TOP;
        else
            shape->traits |= STORES;
    }
}

static void note_written_register(Shape *shape, const Decoded *decoded, ZydisRegister name)
{
    ZydisMnemonic mnemonic = decoded->instruction.mnemonic;

    if (name == ZYDIS_REGISTER_GS)
        shape->operation = OP_UNSUPPORTED;
    if (number_of(name) == RSP)
        shape->traits |= MOVES_STACK;
    if (number_of(name) == RSP &&
        (mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_XCHG))
        shape->traits |= SWITCHES_STACK;
}

static Shape shape_from(const Decoded *decoded)
{
    const ZydisDecodedInstruction *instruction = &decoded->instruction;
    bool has_modrm = instruction->attributes & ZYDIS_ATTRIB_HAS_MODRM;

    Shape shape = {
        .length = instruction->length,
        .operation = operation_of(instruction),
        .traits = instruction->raw.imm[0].size == 8 ? IS_SHORT : 0,
        .modrm_offset = has_modrm ? instruction->raw.modrm.offset : 0,
        .flags_read = instruction->cpu_flags ? PACK_FLAGS(instruction->cpu_flags->tested) : 0,
        .flags_written = flags_written_by(instruction),
        .overwritten = register_overwritten_by(decoded),
    };

    for (int i = 0; i < instruction->operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            note_memory(&shape, decoded, operand);
        else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
                 operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            note_written_register(&shape, decoded, operand->reg.value);
    }
    return shape;
}

/* Bytes that Zydis does not know may be an instruction that is newer than Zydis. */
static Operation operation_of_unknown(const u8 *bytes, ZyanStatus status)
{
    if (status == ZYDIS_STATUS_NO_MORE_DATA)
        return OP_CUT_OFF;

    bool is_extension =
        bytes[0] == 0x62 || bytes[0] == 0xc4 || bytes[0] == 0xc5 || bytes[0] == 0xd5;
    return is_extension ? OP_UNSUPPORTED : OP_INVALID;
}

Shape zydis_describe(const u8 *bytes, size_t size)
{
    Borrowed borrowed;
    ZydisDecoderContext context;
    Decoded decoded;
    decoded.operands[0].type = decoded.operands[1].type = ZYDIS_OPERAND_TYPE_UNUSED;

    registers_borrow(&borrowed);
    ZyanStatus status = decode_instruction(&decoder, &context, bytes, size, &decoded.instruction);
    if (ZYAN_SUCCESS(status))
        status = decode_operands(&decoder, &context, &decoded.instruction, decoded.operands,
                                 decoded.instruction.operand_count);
    registers_return(&borrowed);

    if (!ZYAN_SUCCESS(status))
        return (Shape){ .operation = operation_of_unknown(bytes, status) };
    return shape_from(&decoded);
}

int zydis_count(const u8 *bytes, size_t size)
{
    Borrowed borrowed;
    ZydisDecodedInstruction instruction;
    int count = 0;

    registers_borrow(&borrowed);
    for (size_t at = 0; at < size; at += instruction.length, count++) {
        if (!ZYAN_SUCCESS(decode_instruction(&decoder, NULL, bytes + at, size - at, &instruction)))
            refuse("the translator lost its place in translated code");
    }
    registers_return(&borrowed);
    return count;
}
