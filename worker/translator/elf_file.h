/* elf_file.h - read and map executables and libraries, as the kernel would. */
#pragma once

#include <elf.h>

#include "worker/translator/system.h"

#define MAX_SEGMENTS 73 /* As many as fit in a page, which is the kernel's limit too. */

typedef struct {
    int file; /* Borrowed. */
    Elf64_Ehdr header;
    Elf64_Phdr segments[MAX_SEGMENTS];
    u64 start, end; /* The pages that it occupies, before it is moved. */
    u64 alignment;
} ElfFile;

/* Returns 0, -ENOEXEC, or -ELIBBAD for a sound file of another architecture. */
long elf_read(ElfFile *elf, int file);

const Elf64_Phdr *elf_find(const ElfFile *elf, u32 type);

/* Whether the file has that byte. A mapping of one that it lacks may fault. */
bool elf_reaches(const ElfFile *elf, u64 offset);

/* Gives an empty path if it needs no interpreter. */
bool elf_read_interpreter(const ElfFile *elf, char path[PATH_SIZE]);

/* Like mmap. */
typedef long Mapper(u64 address, u64 size, int protection, int flags, int file, u64 offset);

/* Maps each segment `bias` bytes from its own address, over whatever is there. */
bool elf_map(const ElfFile *elf, u64 bias, Mapper *map);
