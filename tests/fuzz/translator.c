/* translator.c - targets for the translator's reading of programs. It is no library, so its files
 * are included here, and what they would ask of the kernel is answered from the input. */
#include "tests/fuzz/targets.h"

#ifdef __x86_64__

#include <setjmp.h>
#include <sys/mman.h>

#undef MIN
#undef MAX
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Only the rest of an exec needs these, and no target goes that far. */
#pragma weak path_make_real
#pragma weak process_report
#pragma weak read_program
#pragma weak read_program_path
#pragma weak signals_block_all
#pragma weak signals_block_async
#pragma weak signals_set_mask
#pragma weak translator_lock
#pragma weak world_folder

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "worker/translator/demangle.c"
#include "worker/translator/elf_file.c"
#include "worker/translator/exec.c"
#include "worker/translator/symbols.c"
#include "worker/translator/system.c"
/* NOLINTEND(bugprone-suspicious-include) */

#define MAX_IMAGE (64 * MB)

/* From worker/explain/binary.h, whose other names are taken here. */
char *symbol_source_name(const char *name);

static World whole_world;
World *world = &whole_world;
Source *sources = (Source[2]){ 0 };

static jmp_buf refusal;
static int open_file = -1;

void refuse(const char *reason)
{
    expect(*reason);
    longjmp(refusal, 1);
}

void registers_borrow(Borrowed *borrowed)
{
}

void registers_return(const Borrowed *borrowed)
{
}

static Given first_file;

/* The input is the file "first", and its parts are all others. */
static long open_part(const char *path)
{
    const char *text = answer_to(path);
    if (g_str_equal(path, "first"))
        return open_file = file_of(first_file.text, first_file.size);
    return text ? open_file = file_of(text, strlen(text)) : -ENOENT;
}

long system_call(long number, u64 a, u64 b, u64 c, u64 d, u64 e, u64 f)
{
    if (number == SYS_stat)
        ((struct stat *)b)->st_mode = S_IFREG;
    if (number == SYS_stat || number == SYS_access)
        return strlen((const char *)a) < PATH_SIZE ? 0 : -ENAMETOOLONG;
    if (number == SYS_open)
        return open_part((const char *)a);

    expect(number == SYS_pread64 || number == SYS_fstat || number == SYS_close);
    long result = syscall(number, a, b, c, d, e, f);
    return result < 0 ? -errno : result;
}

static u64 room_start, room_end;

static long map_in_room(u64 address, u64 size, int protection, int flags, int file, u64 offset)
{
    expect(address >= room_start && address <= room_end && size <= room_end - address);
    void *mapped = mmap((void *)address, size, protection & ~PROT_EXEC, flags, file, (off_t)offset);
    return mapped == MAP_FAILED ? -errno : (long)mapped;
}

/* A file takes no more than the room that it was measured for. */
static void try_mapping(const ElfFile *elf)
{
    u64 size = elf->end - elf->start;
    if (size > MAX_IMAGE)
        return;

    void *room = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect(room != MAP_FAILED);
    room_start = (u64)room;
    room_end = room_start + size;
    elf_map(elf, room_start - elf->start, map_in_room);
    munmap(room, size);
}

/* On a copy of the bytes, whose end a sanitizer watches. */
static void try_hooks(const ElfFile *elf, Given given)
{
    View view = { kept(g_memdup2(given.text, given.size)), given.size, *elf, 1 };
    world->settings = (Settings){ .wants_heap = true, .measure = "words::parse" };
    found_count = 0;
    if (setjmp(refusal) == 0)
        search_file(&view);

    for (int i = 0; i < found_count; i++)
        expect(hooks_at(&(Region){ .source = 1 }, found[i].address) & found[i].hooks);
}

void try_elf(Given given)
{
    static ElfFile elf;
    char interpreter[PATH_SIZE];
    int file = file_of(given.text, given.size);

    if (elf_read(&elf, file) == 0) {
        expect(!elf_read_interpreter(&elf, interpreter) || strlen(interpreter) < PATH_SIZE);
        try_mapping(&elf);
        try_hooks(&elf, given);
    }
    close(file);
}

/* The first script's interpreter is none, or the whole first word of its line. */
static void expect_interpreter(const Executable *executable, const char *script)
{
    const char *name = skip_blanks((char *)executable->lines[0] + 2);
    const char *word = script + 2 + strspn(script + 2, " \t");
    expect_of(name, !*name || g_str_equal(name, kept(g_strndup(word, strcspn(word, " \t\n")))));
}

void try_script_line(Given given)
{
    static Executable executable;
    static const char *places[ARGUMENT_ROOM + 2];
    places[ARGUMENT_ROOM] = "name";
    executable = (Executable){ .name = "first", .arguments = places + ARGUMENT_ROOM };

    first_file = given;
    if (setjmp(refusal) != 0 || executable_open(&executable, "first") == 0)
        close(open_file);

    if (executable.arguments != places + ARGUMENT_ROOM)
        expect_interpreter(&executable, given.text);
    for (const char **argument = executable.arguments; *argument; argument++)
        expect_of(*argument, !strchr(*argument, '\n'));
}

/* `measure` takes a function by the name that a report gives it. */
void try_symbol(Given given)
{
    const char *shown = kept(symbol_source_name(given.text));
    bool is_named = symbol_is_named(given.text, shown);

    expect(symbol_is_named(given.text, given.text));
    if (has_match("\\A\\w{1,1000}(\\.(isra|part|constprop)\\.\\d+)*\\z", given.text))
        expect_of(shown, is_named);
}

#else

void try_elf(Given given G_GNUC_UNUSED)
{
}

void try_script_line(Given given G_GNUC_UNUSED)
{
}

void try_symbol(Given given G_GNUC_UNUSED)
{
}

#endif
