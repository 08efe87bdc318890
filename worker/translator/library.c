/* library.c - map, relocate and search a library that imports little more than memcpy. */
#include "worker/translator/library.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "worker/translator/elf_file.h"

static void missing_import(void)
{
    refuse("Zydis failed, or called a function that the translator lacks");
}

static u64 address_of(const Library *library, const Elf64_Sym *symbol)
{
    const char *name = library->names + symbol->st_name;

    if (symbol->st_shndx != SHN_UNDEF)
        return library->base + symbol->st_value;
    if (!strcmp(name, "memcpy") || !strcmp(name, "__memcpy_chk"))
        return (u64)memcpy;
    if (!strcmp(name, "memset") || !strcmp(name, "__memset_chk"))
        return (u64)memset;
    return (u64)missing_import;
}

static void relocate(const Library *library, u64 offset, u64 size)
{
    const Elf64_Rela *relocations = (void *)(library->base + offset);

    for (size_t i = 0; i < size / sizeof *relocations; i++) {
        const Elf64_Rela *relocation = &relocations[i];
        u32 symbol = ELF64_R_SYM(relocation->r_info);
        u64 value = symbol ? address_of(library, &library->symbols[symbol]) : library->base;

        *(u64 *)(library->base + relocation->r_offset) = value + relocation->r_addend;
    }
}

static u64 dynamic_value(const Elf64_Dyn *dynamic, long tag)
{
    while (dynamic->d_tag != DT_NULL && dynamic->d_tag != tag)
        dynamic++;
    return dynamic->d_tag == tag ? dynamic->d_un.d_val : 0;
}

static long map_privately(u64 address, u64 size, int protection, int flags, int file, u64 offset)
{
    return sys(SYS_mmap, address, size, protection, flags, file, offset);
}

Library library_load(const char *path)
{
    ElfFile elf;
    long file = sys(SYS_open, path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || elf_read(&elf, file) < 0)
        refuse("the translator could not read the Zydis library");

    u64 base = (u64)reserve(elf.end);
    const Elf64_Phdr *segment = elf_find(&elf, PT_DYNAMIC);
    if (!segment || !elf_map(&elf, base, map_privately))
        refuse("the translator could not map the Zydis library");
    sys(SYS_close, file);

    const Elf64_Dyn *dynamic = (void *)(base + segment->p_vaddr);
    if (!dynamic_value(dynamic, DT_GNU_HASH) || dynamic_value(dynamic, DT_RELR))
        refuse("the translator cannot link this build of the Zydis library");

    Library library = {
        .base = base,
        .symbols = (void *)(base + dynamic_value(dynamic, DT_SYMTAB)),
        .names = (void *)(base + dynamic_value(dynamic, DT_STRTAB)),
        .hashes = (void *)(base + dynamic_value(dynamic, DT_GNU_HASH)),
    };
    relocate(&library, dynamic_value(dynamic, DT_RELA), dynamic_value(dynamic, DT_RELASZ));
    relocate(&library, dynamic_value(dynamic, DT_JMPREL), dynamic_value(dynamic, DT_PLTRELSZ));
    return library;
}

void *library_find(const Library *library, const char *name)
{
    u32 hash = 5381;
    for (const char *next = name; *next; next++)
        hash = hash * 33 + (u8)*next;

    u32 bucket_count = library->hashes[0], first_symbol = library->hashes[1];
    const u32 *buckets = library->hashes + 4 + 2 * library->hashes[2];
    const u32 *chain = buckets + bucket_count;

    for (u32 index = buckets[hash % bucket_count]; index; index++) {
        if (!strcmp(library->names + library->symbols[index].st_name, name))
            return (void *)address_of(library, &library->symbols[index]);
        if (chain[index - first_symbol] & 1)
            break;
    }
    refuse("the translator misses a function in the Zydis library");
}
