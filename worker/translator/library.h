/* library.h - load a shared library for the translator's own use.
 *
 * Zydis comes only as one, and the system's loader would heed the program's LD_PRELOAD and bring
 * a second C library into its process.
 */
#pragma once

#include <elf.h>

#include "worker/translator/system.h"

typedef struct {
    u64 base;
    const Elf64_Sym *symbols;
    const char *names;
    const u32 *hashes;
} Library;

/* Both refuse the program if they fail. */
Library library_load(const char *path);
void *library_find(const Library *library, const char *name);
