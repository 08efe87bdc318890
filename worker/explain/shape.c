#include "worker/explain/shape.h"

#include "worker/explain/decode.h"
#include "worker/explain/steps.h"

#include <gelf.h>
#include <string.h>

#define FNV_START 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3
#define MAX_STRING 4096

struct Shapes {
    const Binary *binary;
    GHashTable *relocated; /* The addresses of words that the loader fills in. */
    guint64 start, end; /* In an executable with a fixed place: the numbers that are addresses. */
};

static void read_section(Shapes *shapes, Elf_Scn *section, bool is_fixed)
{
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
        return;

    if (is_fixed && header.sh_flags & SHF_ALLOC) {
        shapes->start = MIN(shapes->start, header.sh_addr);
        shapes->end = MAX(shapes->end, header.sh_addr + header.sh_size);
    }

    Elf_Data *table = header.sh_type == SHT_RELA ? elf_getdata(section, NULL) : NULL;
    GElf_Rela entry;
    for (int i = 0; table && gelf_getrela(table, i, &entry); i++)
        g_hash_table_add(shapes->relocated, GSIZE_TO_POINTER(entry.r_offset));
}

Shapes *shapes_new(const Binary *binary)
{
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){ binary, g_hash_table_new(NULL, NULL), G_MAXUINT64, 0 };

    Elf *elf = binary_elf(binary);
    GElf_Ehdr header;
    bool is_fixed = gelf_getehdr(elf, &header) && header.e_type == ET_EXEC;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        read_section(shapes, section, is_fixed);
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    g_hash_table_unref(shapes->relocated);
    g_free(shapes);
}

static void mix(guint64 *hash, guint64 value)
{
    *hash = (*hash ^ value) * FNV_PRIME;
    *hash ^= *hash >> 32;
}

static bool is_address(const Shapes *shapes, guint64 number)
{
    return number >= shapes->start && number <= shapes->end;
}

static void mix_data(guint64 *hash, const Shapes *shapes, guint64 address, guint64 size)
{
    size_t available = 0;
    const guint8 *bytes = binary_bytes_at(shapes->binary, address, &available);
    size = MIN(size, available);

    for (guint64 at = 0; at < size; at += sizeof(guint64)) {
        guint64 word = 0;
        memcpy(&word, bytes + at, MIN(size - at, sizeof word));

        bool is_relocated =
            g_hash_table_contains(shapes->relocated, GSIZE_TO_POINTER(address + at));
        if (word != 0 && !is_relocated && !is_address(shapes, word))
            mix(hash, word ^ at);
    }
}

/* What else an address may lead to, such as a jump table, has no known end. */
static void mix_string(guint64 *hash, const Shapes *shapes, guint64 address)
{
    size_t available = 0;
    const char *text = (const char *)binary_bytes_at(shapes->binary, address, &available);
    if (!text || binary_symbol_at(shapes->binary, address))
        return;

    size_t length = 0;
    while (length < MIN(available, MAX_STRING) &&
           (g_ascii_isprint(text[length]) || g_ascii_isspace(text[length])))
        length++;
    if (length >= 4 && length < available && text[length] == '\0')
        mix_data(hash, shapes, address, length);
}

static void mix_memory(guint64 *hash, const Shapes *shapes, const ZydisDecodedOperand *operand,
                       guint64 next_address)
{
    const ZydisDecodedOperandMem *memory = &operand->mem;
    bool is_relative = memory->base == ZYDIS_REGISTER_RIP;
    guint64 place = memory->disp.value + (is_relative ? next_address : 0);

    mix(hash, (guint64)memory->base << 32 | memory->index << 8 | memory->scale);
    if (!is_relative && !is_address(shapes, place))
        mix(hash, place);
    else if (memory->type == ZYDIS_MEMOP_TYPE_AGEN)
        mix_string(hash, shapes, place);
    else if (memory->index == ZYDIS_REGISTER_NONE)
        mix_data(hash, shapes, place, operand->size / 8);
}

/* Returns its length. Padding is left out, since it follows from the address. */
static guint mix_instruction(guint64 *hash, const Shapes *shapes, guint64 address)
{
    Decoded decoded;
    if (!decode_at(shapes->binary, address, &decoded))
        return 1;

    const ZydisDecodedInstruction *instruction = &decoded.instruction;
    if (instruction->mnemonic == ZYDIS_MNEMONIC_NOP)
        return instruction->length;

    mix(hash, instruction->mnemonic);
    mix(hash, instruction->attributes & (ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_REP));

    for (guint i = 0; i < instruction->operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded.operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            mix(hash, operand->reg.value);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            mix_memory(hash, shapes, operand, address + instruction->length);
        else if (!operand->imm.is_relative && !is_address(shapes, operand->imm.value.u))
            mix(hash, operand->imm.value.u);
    }
    return instruction->length;
}

guint64 shape_of_function(const Shapes *shapes, const Symbol *function)
{
    size_t available = 0;
    binary_bytes_at(shapes->binary, function->address, &available);

    guint64 hash = FNV_START;
    for (guint64 at = 0; at < MIN(function->size, available);)
        at += mix_instruction(&hash, shapes, function->address + at);
    return hash;
}

guint64 shape_of_routine(const Shapes *shapes, const Routine *routine)
{
    g_autoptr(GArray) steps = routine_steps(routine);

    guint64 hash = FNV_START;
    for (guint i = 0; i < steps->len; i++)
        mix_instruction(&hash, shapes, g_array_index(steps, Step, i).address);
    return hash;
}

guint64 shape_of_object(const Shapes *shapes, const Symbol *object)
{
    guint64 hash = FNV_START;
    mix(&hash, object->size);
    mix_data(&hash, shapes, object->address, object->size);
    return hash;
}
