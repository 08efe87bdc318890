/* pieces.h - the parts of a script that can be analysed: regions, functions and their loops. */
#pragma once

#include "worker/explain/throughput/instruments.h"

typedef enum {
    PIECE_REGION,
    PIECE_FUNCTION, /* Without its innermost loops. */
    PIECE_LOOP,     /* An innermost loop of a function. */
    PIECE_FILE,     /* All of a file that has neither regions nor functions. */
} PieceKind;

typedef struct {
    PieceKind kind;
    char *title;  /* For a reader. */
    char *name;   /* Unique in its file, such as "dot" or "dot, loop 2". */
    char *symbol; /* Its function's or region's name, as the file has it. */

    GString *assembly;
    GArray *instruments; /* One for each instruction. */
    guint calls, string_instructions;
    const char *problem; /* Why it cannot be analysed, or NULL. */
} Piece;

/* In the file's order. Fails if the comments to llvm-mca make no sense. */
GPtrArray *pieces_of(const Script *script, GError **error);

/* "region", "function", "loop" or "file". */
const char *piece_kind_name(PieceKind kind);
