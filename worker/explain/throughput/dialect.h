/* dialect.h - what differs between the architectures whose files can be analysed. */
#pragma once

#include "core/error.h"

typedef struct {
    const char *name;        /* LLVM's, which is also its plainest triple. */
    const char *triples;     /* A pattern of those that belong to it. */
    guint16 machine;         /* In an ELF header. */
    const char *narrow_name; /* The triple of a 32-bit file. */
    const char *comment;     /* As LLVM prints one. */

    /* Patterns of mnemonics. */
    const char *branches, *jumps, *calls, *returns;
} Dialect;

typedef enum {
    CONTROL_NONE,
    CONTROL_BRANCH, /* A conditional jump. */
    CONTROL_JUMP,
    CONTROL_CALL,
    CONTROL_RETURN,
} Control;

/* Ends with an empty one. */
extern const Dialect dialects[];

/* NULL if there is none. */
const Dialect *dialect_of_triple(const char *triple);

Control dialect_control(const Dialect *dialect, const char *instruction);

/* By a shell's pattern, with its extended forms. */
bool dialect_matches(const char *pattern, const char *text);
