/* symbols.c - find the hooked functions in the symbol tables of executables and libraries. */
#include "worker/translator/hooks.h"

#include <sys/stat.h>

#include "worker/translator/elf_file.h"
#include "worker/translator/world.h"

#define MAX_HOOKS (16 * KB)
#define FILTER_SIZE (4 * KB)

typedef struct {
    u64 address;
    u16 source;
    Hooks hooks;
} Hook;

/* A file may have its tables at any offset. */
typedef Elf64_Shdr Section __attribute__((aligned(1)));
typedef Elf64_Sym SymbolEntry __attribute__((aligned(1)));

/* A file's bytes. */
typedef struct {
    const char *start;
    u64 size;
    ElfFile elf;
    u16 source;
} View;

static const struct {
    const char *name;
    Hooks hooks;
} allocators[] = {
    { "malloc", HOOK_SIZE_FIRST },    { "calloc", HOOK_SIZE_PRODUCT },
    { "realloc", HOOK_SIZE_SECOND },  { "aligned_alloc", HOOK_SIZE_SECOND },
    { "memalign", HOOK_SIZE_SECOND }, { "posix_memalign", HOOK_SIZE_THIRD },
    { "valloc", HOOK_SIZE_FIRST },    { "pvalloc", HOOK_SIZE_FIRST },
};

static Hook found[MAX_HOOKS];
static int found_count;
static bool may_be_hooked[FILTER_SIZE];

Hooks hooks_at(const Region *region, u64 address)
{
    Hooks hooks = 0;

    for (int i = 0; i < found_count && may_be_hooked[address % FILTER_SIZE]; i++) {
        if (found[i].address == address && found[i].source == region->source)
            hooks |= found[i].hooks;
    }
    return hooks;
}

static Hooks hooks_for(const char *symbol)
{
    Hooks hooks = 0;

    if (is_measuring() && symbol_is_named(symbol, world->settings.measure))
        hooks = HOOK_MEASURED;
    for (size_t i = 0; i < LENGTH(allocators) && world->settings.wants_heap; i++) {
        if (*symbol == *allocators[i].name && !strcmp(symbol, allocators[i].name))
            hooks |= allocators[i].hooks;
    }
    return hooks;
}

static void add_hook(const View *view, u64 value, Hooks hooks)
{
    for (int i = 0; i < view->elf.header.e_phnum; i++) {
        const Elf64_Phdr *segment = &view->elf.segments[i];
        if (segment->p_type != PT_LOAD || value - segment->p_vaddr >= segment->p_filesz)
            continue;
        if (found_count == MAX_HOOKS)
            refuse("too many functions have the name to measure");

        u64 address = sources[view->source].bias + segment->p_offset + value - segment->p_vaddr;
        found[found_count++] = (Hook){ address, view->source, hooks };
        may_be_hooked[address % FILTER_SIZE] = true;
    }
}

static bool holds(const View *view, u64 offset, u64 size)
{
    return offset <= view->size && size <= view->size - offset;
}

static void search_table(const View *view, const Section *table, const Section *strings)
{
    if (!holds(view, table->sh_offset, table->sh_size) || !strings->sh_size ||
        !holds(view, strings->sh_offset, strings->sh_size) ||
        view->start[strings->sh_offset + strings->sh_size - 1])
        return;

    const SymbolEntry *symbols = (void *)(view->start + table->sh_offset);
    bool is_go = false, is_measured = false;

    for (const SymbolEntry *symbol = symbols; symbol < symbols + table->sh_size / sizeof *symbol;
         symbol++) {
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
            symbol->st_name >= strings->sh_size)
            continue;

        const char *name = view->start + strings->sh_offset + symbol->st_name;
        Hooks hooks = hooks_for(name);
        if (hooks)
            add_hook(view, symbol->st_value, hooks);

        is_measured |= hooks & HOOK_MEASURED;
        is_go |= after_prefix(name, "runtime.morestack") != NULL;
    }

    if (is_go && is_measured)
        refuse("a Go function cannot be measured, since its stack moves; use `harness`");
}

static void search_file(const View *view)
{
    const Elf64_Ehdr *header = &view->elf.header;
    if (!holds(view, header->e_shoff, header->e_shnum * sizeof(Section)))
        return;

    const Section *sections = (void *)(view->start + header->e_shoff);
    for (const Section *section = sections; section < sections + header->e_shnum; section++) {
        if ((section->sh_type == SHT_SYMTAB || section->sh_type == SHT_DYNSYM) &&
            section->sh_link < header->e_shnum)
            search_table(view, section, &sections[section->sh_link]);
    }
}

void hooks_find(int file, u16 source)
{
    static bool is_searched[MAX_PROFILE_FILES];
    static View view;
    struct stat status;

    if (!wants_hooks() || !source || is_searched[source] || sys(SYS_fstat, file, &status) < 0 ||
        elf_read(&view.elf, file) < 0)
        return;

    long mapped = sys(SYS_mmap, 0, status.st_size, PROT_READ, MAP_PRIVATE, file);
    if (is_error(mapped))
        refuse("the translator could not read a file's symbols");

    is_searched[source] = true;
    view.start = (char *)mapped;
    view.size = status.st_size;
    view.source = source;
    search_file(&view);
    sys(SYS_munmap, mapped, view.size);
}
