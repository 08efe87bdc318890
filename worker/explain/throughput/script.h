/* script.h - an assembly or object file as a list of statements, read through LLVM's tools. */
#pragma once

#include "worker/explain/throughput/dialect.h"
#include "worker/explain/throughput/llvm.h"

typedef enum {
    STATEMENT_INSTRUCTION,
    STATEMENT_UNKNOWN, /* Bytes among the code that LLVM shows as no instruction. */
    STATEMENT_LABEL,
    STATEMENT_SYMBOL,   /* A label that may begin a function. */
    STATEMENT_BOUNDARY, /* The end of a function. */
    STATEMENT_BEGIN,    /* These four are comments to llvm-mca, and their text is what follows. */
    STATEMENT_END,
    STATEMENT_LMUL,
    STATEMENT_SEW,
} StatementKind;

typedef struct {
    StatementKind kind;
    Control control;
    char *text;
    char *target; /* The label that it jumps to, if it names one. The text has "." for it. */
} Statement;

typedef struct {
    const Dialect *dialect;
    GArray *statements;
    GHashTable *declared; /* The symbols that are global, or said to be functions. */
    GString *prefix;      /* Of an instruction whose rest is on the next line. */
} Script;

Script *script_new(const Dialect *dialect);
void script_free(Script *script);

Statement *script_add(Script *script, StatementKind kind, const char *text);

/* NULL if the line is only a prefix. */
Statement *script_add_instruction(Script *script, const char *line);

/* `folder` is where its .include looks, beside the current one. */
Script *script_of_assembly(Llvm *llvm, const Target *target, const char *text, const char *folder,
                           GError **error);
Script *script_of_object(Llvm *llvm, const Target *target, const char *path, GError **error);

#define script_at(script, index) (&g_array_index((script)->statements, Statement, index))

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)
