/* script_assembly.c - read assembly. llvm-mc expands its macros and includes, and prints it all in
 * one syntax, a statement to a line. */
#include "worker/explain/throughput/script.h"

#include <string.h>

#define MARKER "LLVM-MCA-"

typedef struct {
    Script *script;
    const char *comment;
    bool is_darwin, is_in_code;
} Reader;

static bool is_directive(const char *line, const char *names)
{
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)strcspn(line, " \t"), line);
    return strstr(names, word) != NULL;
}

/* GCC's line directives have forms that LLVM refuses, and a snippet's frame is seldom whole. */
static char *without_debug_directives(const char *text)
{
    GString *kept = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (GStrv line = lines; *line; line++) {
        const char *start = g_strstrip(*line);
        bool is_debug = is_directive(start, " .loc .file ") || g_str_has_prefix(start, ".cfi_");
        g_string_append_printf(kept, "%s\n", is_debug && !strchr(start, ';') ? "" : start);
    }
    return g_string_free(kept, FALSE);
}

/* Comments that end up on one line have tabs between them. */
static void read_markers(Script *script, const char *comment)
{
    static const struct {
        const char *word;
        StatementKind kind;
    } markers[] = {
        { MARKER "BEGIN", STATEMENT_BEGIN },
        { MARKER "END", STATEMENT_END },
        { MARKER "RISCV-LMUL", STATEMENT_LMUL },
        { MARKER "RISCV-SEW", STATEMENT_SEW },
    };

    for (const char *at = comment; (at = strstr(at, MARKER)); at++) {
        const char *before = at;
        while (before > comment && g_ascii_isspace(before[-1]))
            before--;

        for (size_t i = 0;
             before > comment && strchr("#/;", before[-1]) && i < G_N_ELEMENTS(markers); i++) {
            if (!g_str_has_prefix(at, markers[i].word))
                continue;

            const char *rest = at + strlen(markers[i].word);
            rest += strspn(rest, " \t");
            g_autofree char *text = g_strndup(rest, strchr("#/;", *rest) ? 0 : strcspn(rest, "\t"));
            script_add(script, markers[i].kind, g_strstrip(text));
        }
    }
}

static void read_directive(Reader *reader, const char *line)
{
    const char *operands = line + strcspn(line, " \t");
    operands += strspn(operands, " \t");

    if (is_directive(line, " .text .data .bss .section "))
        reader->is_in_code =
            strstr(line, ".text") || strstr(line, "\"ax") || strstr(line, "__text");
    else if (is_directive(line, " .globl .weak ") ||
             (is_directive(line, " .type ") && strstr(line, "function")))
        g_hash_table_add(reader->script->declared, g_strndup(operands, strcspn(operands, ",")));
    else if (reader->is_in_code && is_directive(line, " .size "))
        script_add(reader->script, STATEMENT_BOUNDARY, "");
    else if (reader->is_in_code && is_directive(line, " .inst .insn .byte "))
        script_add(reader->script, STATEMENT_UNKNOWN, line);
}

/* A jump through a register or memory names no label. */
static void take_target(Statement *statement)
{
    char *operand = strrchr(statement->text, ' ');
    if ((statement->control != CONTROL_BRANCH && statement->control != CONTROL_JUMP) || !operand ||
        strpbrk(statement->text, "*(") || g_str_has_prefix(statement->text, "br ") ||
        g_str_has_prefix(statement->text, "jr ") || g_str_has_prefix(statement->text, "tail "))
        return;

    statement->target = g_strdup(operand + 1);
    operand[1] = '.';
    operand[2] = '\0';
}

static void read_statement(Reader *reader, char *line)
{
    if (*line == '.' && !g_str_has_suffix(line, ":")) {
        read_directive(reader, line);
    } else if (!reader->is_in_code || !*line || strstr(line, " = ")) {
        return;
    } else if (g_str_has_suffix(line, ":")) {
        bool is_local = g_str_has_prefix(line, reader->is_darwin ? "L" : ".L");
        line[strlen(line) - 1] = '\0';
        script_add(reader->script, is_local ? STATEMENT_LABEL : STATEMENT_SYMBOL, line);
    } else {
        Statement *statement = script_add_instruction(reader->script, line);
        if (statement)
            take_target(statement);
    }
}

static void read_line(Reader *reader, char *line)
{
    if (is_directive(g_strchug(line), " .ascii .asciz .ident "))
        return;

    char *start = strstr(line, reader->comment);
    g_autofree char *comment = g_strdup(start ? start : "");
    if (start)
        *start = '\0';

    read_statement(reader, g_strchomp(line));
    read_markers(reader->script, comment);
}

Script *script_of_assembly(Llvm *llvm, const Target *target, const char *text, const char *folder,
                           GError **error)
{
    g_autofree char *input = without_debug_directives(text);
    g_autofree char *listing =
        llvm_run(llvm, "llvm-mc", target,
                 (const char *[]){ "--preserve-comments", "-I", folder, NULL }, input, error);
    if (!listing)
        return NULL;

    const Dialect *dialect = dialect_of_triple(target->triple);
    bool is_darwin = strstr(target->triple, "-apple") != NULL;
    Reader reader = { script_new(dialect),
                      is_darwin && *dialect->comment == '/' ? ";" : dialect->comment, is_darwin,
                      true };

    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));)
        read_line(&reader, line);
    return reader.script;
}
