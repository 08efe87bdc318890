/* scopes.h - the functions of one compilation unit, inlined ones included, by address. */
#pragma once

#include "worker/explain/binary.h"

typedef struct Scope Scope;

/* The strings are libdw's, and may be NULL. */
struct Scope {
    const Scope *caller;   /* What it was inlined into, or NULL. */
    const char *call_file; /* And where. */
    int call_line;

    const char *name, *linkage_name;
    int first_line;
};

typedef struct Scopes Scopes;

Scopes *scopes_new(Dwarf_Die *unit);
void scopes_free(Scopes *scopes);

/* The innermost, or NULL. */
const Scope *scopes_at(const Scopes *scopes, guint64 address);
