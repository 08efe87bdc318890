/* script_object.c - read an object file, an archive or a program, from llvm-objdump's listing:
 *
 *     0000000000000000 g     F .text  0000000000000020 sum
 *     0000000000000000 <sum>:
 *           14:  bne   a0, a1, 0x14 <sum+0x14>
 *                0000000000000014:  R_RISCV_BRANCH  .L0
 *
 * Each instruction gets a label of its section's number and its address.
 */
#include "worker/explain/throughput/script.h"

#include <elf.h>
#include <string.h>

typedef struct {
    Script *script;
    guint section;
    bool is_in_symbols;
    json_t *targets; /* From a RISC-V jump's address to its targets, section by section. */
} Reader;

static bool is_jump_relocation(const char *line)
{
    return strstr(line, " R_RISCV_BRANCH") || strstr(line, " R_RISCV_JAL") ||
           strstr(line, " R_RISCV_RVC_BRANCH") || strstr(line, " R_RISCV_RVC_JUMP");
}

/* RISC-V leaves even a local jump to the linker, and all its labels may have one name. So their
 * addresses come from llvm-readelf, whose lines are: offset, info, type, value, name. */
static json_t *read_jump_targets(Llvm *llvm, const char *path, GError **error)
{
    g_autofree char *listing =
        llvm_run(llvm, "llvm-readelf", &(Target){ 0 },
                 (const char *[]){ "--relocations", path, NULL }, NULL, error);
    json_t *targets = listing ? json_object() : NULL;

    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));) {
        if (!is_jump_relocation(line))
            continue;

        const char *type = strstr(line, "R_RISCV_");
        g_autofree char *offset =
            g_strdup_printf("%" G_GINT64_MODIFIER "x", g_ascii_strtoull(line, NULL, 16));
        json_array_append_new(json_open_member(targets, offset, json_array),
                              json_integer(g_ascii_strtoll(type + strcspn(type, " "), NULL, 16)));
    }
    return targets;
}

static char *label_of(const Reader *reader, guint64 address)
{
    return g_strdup_printf("%u:%" G_GINT64_MODIFIER "x", reader->section, address);
}

/* The address that the last instruction showed was only a place for the linker to fill in. */
static void read_relocation(Reader *reader, const char *line, guint64 address)
{
    const GArray *statements = reader->script->statements;
    if (statements->len == 0)
        return;

    Statement *last = script_at(reader->script, statements->len - 1);
    g_autofree char *offset = g_strdup_printf("%" G_GINT64_MODIFIER "x", address);
    json_t *targets = is_jump_relocation(line) ? json_object_get(reader->targets, offset) : NULL;

    if (!strstr(line, "R_RISCV_RELAX"))
        g_clear_pointer(&last->target, g_free);
    if (json_array_size(targets) > 0) {
        last->target = label_of(reader, json_integer_value(json_array_get(targets, 0)));
        json_array_remove(targets, 0);
    }
}

/* Turns "0x14 <sum+0x14>" at the end of the text into ".", and returns the address, or -1. */
static gint64 take_address(char *text)
{
    char *symbol = strstr(text, " <");
    if (symbol)
        *symbol = '\0';

    char *operand = text + strlen(text);
    while (operand > text && !g_ascii_isspace(operand[-1]))
        operand--;
    if (!symbol || !g_str_has_prefix(operand, "0x") || strchr(operand, '('))
        return -1;

    gint64 address = g_ascii_strtoll(operand, NULL, 16);
    operand[0] = '.';
    operand[1] = '\0';
    return address;
}

static void read_instruction(Reader *reader, char *text, guint64 address)
{
    g_autofree char *label = label_of(reader, address);
    script_add(reader->script, STATEMENT_LABEL, label);

    char *comment = strstr(text, reader->script->dialect->comment);
    if (comment)
        *comment = '\0';

    /* Padding is the assembler's, and data is no code. */
    g_strstrip(text);
    if (g_str_has_prefix(text, "nop") || g_str_has_prefix(text, "int3") || *text == '.')
        return;
    if (*text == '<') {
        script_add(reader->script, STATEMENT_UNKNOWN, label);
        return;
    }

    gint64 target = take_address(text);
    Statement *statement = script_add_instruction(reader->script, text);
    if (statement && target >= 0 &&
        (statement->control == CONTROL_BRANCH || statement->control == CONTROL_JUMP))
        statement->target = label_of(reader, target);
}

static void read_symbol(Script *script, const char *line)
{
    const char *flags = line + strcspn(line, " "), *name = strrchr(line, ' ');
    if (strlen(flags) > strlen(" g     F") && (flags[1] == 'g' || flags[strlen(" g     ")] == 'F'))
        g_hash_table_add(script->declared, g_strdup(name + 1));
}

static void read_line(Reader *reader, char *line)
{
    char *rest;
    guint64 address = g_ascii_strtoull(line, &rest, 16);

    if (g_str_has_prefix(line, "Disassembly of section ") || g_str_equal(line, "SYMBOL TABLE:")) {
        reader->section++;
        reader->is_in_symbols = *line == 'S';
        script_add(reader->script, STATEMENT_BOUNDARY, "");
    } else if (reader->is_in_symbols) {
        read_symbol(reader->script, line);
    } else if (g_str_has_prefix(rest, " <") && g_str_has_suffix(rest, ">:")) {
        rest[strlen(rest) - strlen(">:")] = '\0';
        script_add(reader->script, strchr(".$", rest[2]) ? STATEMENT_LABEL : STATEMENT_SYMBOL,
                   rest + 2);
    } else if (*rest == ':' && *line == '\t') {
        read_relocation(reader, rest, address);
    } else if (*rest == ':' && rest > line && !strstr(rest, "file format")) {
        read_instruction(reader, rest + 1, address);
    }
}

Script *script_of_object(Llvm *llvm, const Target *target, const char *path, GError **error)
{
    const Dialect *dialect = dialect_of_triple(target->triple);
    g_autoptr(json_t) targets = NULL;
    if (dialect->machine == EM_RISCV && !(targets = read_jump_targets(llvm, path, error)))
        return NULL;

    const char *options[] = { "--disassemble",      "--reloc", "--syms", "--no-show-raw-insn",
                              "--no-print-imm-hex", path,      NULL };
    g_autofree char *listing = llvm_run(llvm, "llvm-objdump", target, options, NULL, error);
    if (!listing)
        return NULL;

    Reader reader = { .script = script_new(dialect), .targets = targets };
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));)
        read_line(&reader, line);
    return reader.script;
}
