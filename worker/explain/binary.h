/* binary.h - an executable or a library: its code, its functions and its debug information.
 *
 * Addresses are those of the link, whatever the address that the file was loaded at.
 */
#pragma once

#include "worker/sandbox/launcher.h"

#include <elfutils/libdw.h>

typedef struct Binary Binary;

typedef struct {
    guint64 address, size;
    const char *name; /* As the linker has it. */
    guint rank;       /* Among the names of one address, the lowest is the one to show. */
} Symbol;

/* Opens the file by the path that the launcher's command knew it by, and with it the separate
 * debug file that it names, if any. NULL if it is no ELF file. */
Binary *binary_open(const Launcher *launcher, const char *path);
void binary_free(Binary *binary);

Elf *binary_elf(const Binary *binary);

/* From the file itself, or its debug file; NULL without either. */
Dwarf *binary_dwarf(Binary *binary);

/* The address of the byte at this offset in the file, or 0 if it is not loaded. */
guint64 binary_address_of(const Binary *binary, guint64 offset);

/* The bytes at an address, and how many follow in the file; NULL if there are none. */
const guint8 *binary_bytes_at(const Binary *binary, guint64 address, size_t *available);

/* The function that holds the address, or NULL. */
const Symbol *binary_symbol_at(const Binary *binary, guint64 address);

/* The variables and tables, of Symbol, by address; NULL if the file was stripped of them. */
GArray *binary_list_objects(const Binary *binary);

/* The name in the source: demangled, without a version or a clone's suffix such as .isra.0. */
char *symbol_source_name(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_free)
