/* elf_file.c - ELF headers and segments. */
#include "worker/translator/elf_file.h"

#include <sys/mman.h>

#define ADDRESS_LIMIT (128 * TB)

static bool read_at(int file, void *to, u64 size, u64 offset)
{
    return sys(SYS_pread64, file, to, size, offset) == (long)size;
}

static void measure(ElfFile *elf)
{
    elf->start = UINT64_MAX;
    elf->end = 0;
    elf->alignment = PAGE;

    for (int i = 0; i < elf->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type != PT_LOAD)
            continue;

        elf->start = MIN(elf->start, ALIGN_DOWN(segment->p_vaddr, PAGE));
        elf->end = MAX(elf->end, ALIGN_UP(segment->p_vaddr + segment->p_memsz, PAGE));
        if (!(segment->p_align & (segment->p_align - 1)))
            elf->alignment = MAX(elf->alignment, segment->p_align);
    }
}

long elf_read(ElfFile *elf, int file)
{
    const Elf64_Ehdr *header = &elf->header;

    elf->file = file;
    if (!read_at(file, &elf->header, sizeof *header, 0) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        (header->e_type != ET_EXEC && header->e_type != ET_DYN))
        return -ENOEXEC;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64)
        return -ELIBBAD;
    if (header->e_phentsize != sizeof(Elf64_Phdr) || header->e_phnum > MAX_SEGMENTS ||
        !read_at(file, elf->segments, header->e_phnum * sizeof(Elf64_Phdr), header->e_phoff))
        return -ENOEXEC;

    measure(elf);
    return elf->start < elf->end ? 0 : -ENOEXEC;
}

const Elf64_Phdr *elf_find(const ElfFile *elf, u32 type)
{
    for (int i = 0; i < elf->header.e_phnum; i++) {
        if (elf->segments[i].p_type == type)
            return &elf->segments[i];
    }
    return NULL;
}

bool elf_reaches(const ElfFile *elf, u64 offset)
{
    return read_at(elf->file, &(char){ 0 }, 1, offset);
}

bool elf_read_interpreter(const ElfFile *elf, char path[PATH_SIZE])
{
    const Elf64_Phdr *segment = elf_find(elf, PT_INTERP);

    path[0] = '\0';
    return !segment || (segment->p_filesz > 1 && segment->p_filesz <= PATH_SIZE &&
                        read_at(elf->file, path, segment->p_filesz, segment->p_offset) &&
                        !path[segment->p_filesz - 1]);
}

/* The kernel kills a process that has any other. */
static bool is_sound(const Elf64_Phdr *segment)
{
    return segment->p_filesz <= segment->p_memsz && segment->p_vaddr < ADDRESS_LIMIT &&
           segment->p_memsz < ADDRESS_LIMIT - segment->p_vaddr &&
           (!segment->p_filesz || (segment->p_vaddr - segment->p_offset) % PAGE == 0);
}

/* Zeroes the rest of a segment's last page, which faults if the file ends before that page. */
static bool clear_tail(const ElfFile *elf, const Elf64_Phdr *segment, u64 start, u64 end)
{
    u64 page = ALIGN_DOWN(segment->p_offset + segment->p_filesz, PAGE);
    if (start < end && !elf_reaches(elf, page))
        return false;

    memset((void *)start, 0, end - start);
    return true;
}

static bool map_segment(const ElfFile *elf, const Elf64_Phdr *segment, u64 bias, Mapper *map)
{
    int flags = MAP_PRIVATE | MAP_FIXED | MAP_DENYWRITE;
    int protection = (segment->p_flags & PF_R ? PROT_READ : 0) |
                     (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                     (segment->p_flags & PF_X ? PROT_EXEC : 0);

    u64 address = bias + segment->p_vaddr, start = ALIGN_DOWN(address, PAGE);
    u64 data_end = address + segment->p_filesz;
    u64 zeros = segment->p_filesz ? ALIGN_UP(data_end, PAGE) : start;
    u64 end = ALIGN_UP(address + segment->p_memsz, PAGE);

    if (zeros > start) {
        u64 offset = ALIGN_DOWN(segment->p_offset, PAGE);
        if (is_error(map(start, zeros - start, protection, flags, elf->file, offset)))
            return false;
        if (segment->p_memsz > segment->p_filesz && protection & PROT_WRITE &&
            !clear_tail(elf, segment, data_end, zeros))
            return false;
    }
    return end <= zeros ||
           !is_error(map(zeros, end - zeros, protection, flags | MAP_ANONYMOUS, -1, 0));
}

bool elf_map(const ElfFile *elf, u64 bias, Mapper *map)
{
    for (int i = 0; i < elf->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type == PT_LOAD &&
            !(is_sound(segment) && map_segment(elf, segment, bias, map)))
            return false;
    }
    return true;
}
