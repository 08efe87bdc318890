/* call_sites.c - find the instructions that enter and leave functions, and make them log it. */
#include "worker/translator/calls.h"

#include <fcntl.h>

#include "worker/translator/elf_file.h"
#include "worker/translator/regions.h"

#define MAX_SITES (4 * MB)

/* The start of .eh_frame_hdr as linkers write it, with a sorted table of where functions begin. */
#define USUAL_ENCODINGS 0x3b031b01

typedef struct {
    u32 encodings;
    int32_t frames;
    u32 count;
    struct {
        int32_t start, frame;
    } functions[];
} FunctionIndex;

typedef struct {
    const FunctionIndex *index; /* NULL if the file has none. */
    u64 origin;                 /* The offset in the file that its starts are counted from. */
    bool is_read;
} Functions;

Site *sites;

static u32 site_count;
static Functions *functions_of_sources;

static void map_index(Functions *functions, const ElfFile *elf)
{
    const Elf64_Phdr *table = elf_find(elf, PT_GNU_EH_FRAME), *code = elf->segments;
    const Elf64_Phdr *end = code + elf->header.e_phnum;
    while (code < end && !(code->p_type == PT_LOAD && code->p_flags & PF_X))
        code++;
    if (!table || code == end || table->p_filesz < sizeof(FunctionIndex) ||
        !elf_reaches(elf, table->p_offset) ||
        !elf_reaches(elf, table->p_offset + table->p_filesz - 1))
        return;

    u64 skipped = table->p_offset % PAGE;
    long mapped = sys(SYS_mmap, 0, skipped + table->p_filesz, PROT_READ, MAP_PRIVATE, elf->file,
                      table->p_offset - skipped);
    const FunctionIndex *index = (FunctionIndex *)(mapped + skipped);

    if (!is_error(mapped) && index->encodings == USUAL_ENCODINGS &&
        sizeof *index + index->count * sizeof *index->functions <= table->p_filesz)
        *functions = (Functions){ index, table->p_vaddr - code->p_vaddr + code->p_offset, true };
}

static const Functions *functions_of(u16 source)
{
    static ElfFile elf;
    Functions *functions = &functions_of_sources[source];

    if (source && !functions->is_read) {
        functions->is_read = true;
        long file = sys(SYS_open, sources[source].path, O_RDONLY | O_CLOEXEC);
        if (file >= 0 && elf_read(&elf, (int)file) == 0)
            map_index(functions, &elf);
        sys(SYS_close, file);
    }
    return functions;
}

/* Where nothing says how the code is divided, its whole region is one function. */
static void find_function(Site *site)
{
    const Region *region = region_at(site->address);
    const Functions *functions = functions_of(region->source);
    u64 origin = functions->origin + sources[region->source].bias;

    site->start = region->start;
    site->end = region->end;
    for (u32 low = 0, high = functions->index ? functions->index->count : 0; low < high;) {
        u32 middle = (low + high) / 2;
        u64 start = origin + functions->index->functions[middle].start;

        if (start <= site->address) {
            site->start = start;
            low = middle + 1;
        } else {
            site->end = start;
            high = middle;
        }
    }
}

static bool describe(Site *site, const Instruction *instruction)
{
    int operation = instruction->shape.operation;
    bool is_direct = operation == OP_CALL || operation == OP_JUMP;
    *site = (Site){ instruction->address, is_direct ? instruction_target(instruction) : 0 };

    if (operation == OP_JUMP || operation == OP_INDIRECT_JUMP) {
        site->kind = SITE_JUMP;
        find_function(site);
        return site->target < site->start || site->target >= site->end;
    }

    site->kind = operation == OP_RETURN ? SITE_RETURN : SITE_CALL;
    return operation == OP_RETURN || operation == OP_INDIRECT_CALL ||
           (operation == OP_CALL && site->target != instruction_end(instruction));
}

void emit_event(Code *code, const Instruction *instruction)
{
    if (!sites) {
        sites = reserve(MAX_SITES * sizeof *sites);
        functions_of_sources = reserve(MAX_PROFILE_FILES * sizeof *functions_of_sources);
    }
    if (site_count == MAX_SITES || !describe(&sites[site_count], instruction))
        return;

    put_cell_store(code, THREAD_CELL(event_spills[0]), RAX);
    put_cell_store(code, THREAD_CELL(event_spills[1]), RCX);
    put_cell_load(code, RCX, THREAD_CELL(next_event));

    put(code, 0x48, OPCODE_STORE, 0x41, offsetof(Event, target)); /* mov [rcx + …], rax */
    put_cell_load(code, RAX, CELL(lanes[0]));
    put(code, 0x48, OPCODE_STORE, 0x41, offsetof(Event, total));         /* mov [rcx + …], rax */
    put(code, 0x48, OPCODE_STORE, 0x61, offsetof(Event, stack_pointer)); /* mov [rcx + …], rsp */
    put(code, 0x48, 0xc7, 0x41, offsetof(Event, site));                  /* mov [rcx + …], site */
    put_32(code, site_count++);

    put_add_quietly(code, RCX, sizeof(Event));
    put_cell_store(code, THREAD_CELL(next_event), RCX);
    put_cell_load(code, RAX, THREAD_CELL(event_spills[0]));
    put_cell_load(code, RCX, THREAD_CELL(event_spills[1]));
}
