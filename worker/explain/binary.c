#include "worker/explain/binary.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <libiberty/demangle.h>
#include <string.h>
#include <unistd.h>

struct Binary {
    Elf *elf, *debug_elf;
    GArray *segments; /* Of GElf_Phdr: those that are loaded. */
    GArray *symbols;  /* Of Symbol, by address, one for each. */
    Dwarf *dwarf;
    bool has_sought_dwarf;
};

static Elf *read_elf(int descriptor)
{
    if (descriptor < 0)
        return NULL;

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (elf && (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD) != 0))
        g_clear_pointer(&elf, elf_end);

    close(descriptor);
    return elf;
}

/* Distributions ship symbols and lines apart, under the build id. */
static Elf *read_by_build_id(Elf *elf, const Launcher *launcher)
{
    const guint8 *id;
    ssize_t length = dwelf_elf_gnu_build_id(elf, (const void **)&id);
    if (length < 2)
        return NULL;

    g_autoptr(GString) path = g_string_new("/usr/lib/debug/.build-id/");
    for (ssize_t i = 0; i < length; i++)
        g_string_append_printf(path, i == 0 ? "%02x/" : "%02x", id[i]);
    return read_elf(launcher->open(launcher, g_string_append(path, ".debug")->str));
}

/* A build that strips its program may leave them beside it, under a name that the program holds. */
static Elf *read_by_link(Elf *elf, const Launcher *launcher, const char *path)
{
    static const char *const places[] = { "", ".debug" };

    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(elf, &checksum);
    g_autofree char *folder = g_path_get_dirname(path);
    Elf *found = NULL;

    for (size_t i = 0; name && !found && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *candidate = g_build_filename(folder, places[i], name, NULL);
        if (!g_str_equal(candidate, path))
            found = read_elf(launcher->open(launcher, candidate));
    }
    return found;
}

static void read_segments(Binary *binary)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            g_array_append_val(binary->segments, segment);
}

/* Prefers malloc to __libc_malloc, and either to __GI___libc_malloc. */
static guint rank_symbol(const GElf_Sym *symbol, const char *name)
{
    return (symbol->st_size == 0) << 16 | (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) << 12 |
           (strchr(name, '@') && !strstr(name, "@@")) << 8 | MIN(strspn(name, "_"), 255);
}

static bool read_symbols(GArray *symbols, Elf *elf, GElf_Word table_type, int kind)
{
    GElf_Shdr header;
    Elf_Scn *section = NULL;
    while (elf && (section = elf_nextscn(elf, section)))
        if (gelf_getshdr(section, &header) && header.sh_type == table_type)
            break;

    Elf_Data *table = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym entry;
    for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
        if (GELF_ST_TYPE(entry.st_info) != kind || entry.st_shndx == SHN_UNDEF)
            continue;

        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        if (name && *name) {
            Symbol symbol = { entry.st_value, entry.st_size, name, rank_symbol(&entry, name) };
            g_array_append_val(symbols, symbol);
        }
    }
    return table != NULL;
}

static int compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return a->rank != b->rank ? (int)a->rank - (int)b->rank : strcmp(a->name, b->name);
}

static void keep_best_symbols(GArray *symbols)
{
    g_array_sort(symbols, compare_symbols);

    Symbol *all = (Symbol *)symbols->data;
    guint kept = 0;
    for (guint i = 0; i < symbols->len; i++)
        if (kept == 0 || all[kept - 1].address != all[i].address)
            all[kept++] = all[i];
    g_array_set_size(symbols, kept);
}

Binary *binary_open(const Launcher *launcher, const char *path)
{
    Elf *elf = read_elf(launcher->open(launcher, path));
    if (!elf)
        return NULL;

    Elf *debug_elf = read_by_build_id(elf, launcher);
    Binary *binary = g_new(Binary, 1);
    *binary = (Binary){
        .elf = elf,
        .debug_elf = debug_elf ? debug_elf : read_by_link(elf, launcher, path),
        .segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr)),
        .symbols = g_array_new(FALSE, FALSE, sizeof(Symbol)),
    };

    read_segments(binary);
    if (!read_symbols(binary->symbols, elf, SHT_SYMTAB, STT_FUNC) &&
        !read_symbols(binary->symbols, binary->debug_elf, SHT_SYMTAB, STT_FUNC))
        read_symbols(binary->symbols, elf, SHT_DYNSYM, STT_FUNC);
    keep_best_symbols(binary->symbols);
    return binary;
}

void binary_free(Binary *binary)
{
    dwarf_end(binary->dwarf);
    elf_end(binary->debug_elf);
    elf_end(binary->elf);
    g_array_unref(binary->segments);
    g_array_unref(binary->symbols);
    g_free(binary);
}

Elf *binary_elf(const Binary *binary)
{
    return binary->elf;
}

Dwarf *binary_dwarf(Binary *binary)
{
    if (!binary->has_sought_dwarf) {
        binary->has_sought_dwarf = true;
        binary->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
        if (!binary->dwarf && binary->debug_elf)
            binary->dwarf = dwarf_begin_elf(binary->debug_elf, DWARF_C_READ, NULL);
    }
    return binary->dwarf;
}

guint64 binary_address_of(const Binary *binary, guint64 offset)
{
    for (guint i = 0; i < binary->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(binary->segments, GElf_Phdr, i);
        if (offset - segment->p_offset < segment->p_filesz)
            return segment->p_vaddr + (offset - segment->p_offset);
    }
    return 0;
}

const guint8 *binary_bytes_at(const Binary *binary, guint64 address, size_t *available)
{
    size_t file_size;
    const char *file = elf_rawfile(binary->elf, &file_size);

    for (guint i = 0; file && i < binary->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(binary->segments, GElf_Phdr, i);
        guint64 within = address - segment->p_vaddr, offset = segment->p_offset + within;
        if (within < segment->p_filesz && offset < file_size) {
            *available = MIN(segment->p_filesz - within, file_size - offset);
            return (const guint8 *)file + offset;
        }
    }
    return NULL;
}

const Symbol *binary_symbol_at(const Binary *binary, guint64 address)
{
    const Symbol *symbols = (Symbol *)binary->symbols->data;

    guint low = 0, high = binary->symbols->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (symbols[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;

    const Symbol *before = &symbols[low - 1];
    return address - before->address < before->size ? before : NULL;
}

GArray *binary_list_objects(const Binary *binary)
{
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(Symbol));
    if (!read_symbols(objects, binary->elf, SHT_SYMTAB, STT_OBJECT) &&
        !read_symbols(objects, binary->debug_elf, SHT_SYMTAB, STT_OBJECT))
        return NULL;

    keep_best_symbols(objects);
    return g_steal_pointer(&objects);
}

static size_t length_without_suffix(const char *name)
{
    static const char *const clones[] = { ".isra.", ".part.",     ".constprop.", ".cold",
                                          ".llvm.", ".lto_priv.", ".localalias", ".__uniq." };

    size_t length = strcspn(name, "@");
    for (size_t i = 0; i < G_N_ELEMENTS(clones); i++) {
        const char *suffix = g_strstr_len(name, (gssize)length, clones[i]);
        /* Go's names have dots of their own, as in main.coldStart. */
        if (suffix && suffix > name && !g_ascii_isalpha(suffix[strlen(clones[i])]))
            length = suffix - name;
    }
    return length;
}

char *symbol_source_name(const char *name)
{
    g_autofree char *plain = g_strndup(name, length_without_suffix(name));
    char *demangled = cplus_demangle(plain, DMGL_AUTO | DMGL_ANSI);
    return demangled ? demangled : g_steal_pointer(&plain);
}
