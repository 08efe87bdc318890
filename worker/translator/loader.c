/* loader.c - map an executable and its interpreter, and build the stack that they start with. */
#include "worker/translator/loader.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include "worker/translator/clock.h"
#include "worker/translator/cpu.h"
#include "worker/translator/elf_file.h"
#include "worker/translator/memory.h"
#include "worker/translator/page_ends.h"
#include "worker/translator/random.h"
#include "worker/translator/regions.h"

#define FIRST_STACK_SIZE (8 * MB) /* It grows from there, as far as its limit allows. */
#define MIN_SIGNAL_STACK 3632
#define INITIAL_FLAGS 0x202

Program program;

typedef struct {
    u64 entry, headers, header_count;
    u64 interpreter_base, first_instruction;
    bool executes_stack;
} Image;

static u64 map_elf(const ElfFile *elf, u64 preferred)
{
    u64 size = elf->end - elf->start, bias = 0;

    if (elf->header.e_type == ET_DYN) {
        bool fits = preferred && preferred + size < NEAR_END / 2;
        u64 start =
            fits ? ALIGN_UP(preferred, elf->alignment) : memory_place_code(size, elf->alignment);
        bias = start - elf->start;
    }

    if (!elf_map(elf, bias, memory_map))
        refuse("the translator could not map the program");
    return bias;
}

static u64 headers_address(const ElfFile *elf)
{
    u64 offset = elf->header.e_phoff;

    for (int i = 0; i < elf->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return segment->p_vaddr + offset - segment->p_offset;
    }
    return 0;
}

static void map_interpreter(Image *image, const char *path)
{
    ElfFile elf;
    long file = sys(SYS_open, path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || elf_read(&elf, (int)file) < 0)
        refuse("the translator could not read the program's interpreter");

    image->interpreter_base = map_elf(&elf, 0);
    program.interpreter_start = image->interpreter_base + elf.start;
    program.interpreter_end = image->interpreter_base + elf.end;
    image->first_instruction = image->interpreter_base + elf.header.e_entry;
    sys(SYS_close, file);
}

static Image map_program(int file)
{
    ElfFile elf;
    char interpreter[PATH_SIZE];
    if (elf_read(&elf, file) < 0 || !elf_read_interpreter(&elf, interpreter))
        refuse("the program changed while it was being started");

    u64 bias = map_elf(&elf, 16 * MB + PAGE * luck_below(LUCK_EXECUTABLE, 128 * MB / PAGE));
    const Elf64_Phdr *stack = elf_find(&elf, PT_GNU_STACK);
    Image image = {
        .entry = bias + elf.header.e_entry,
        .first_instruction = bias + elf.header.e_entry,
        .headers = bias + headers_address(&elf),
        .header_count = elf.header.e_phnum,
        .executes_stack = stack && stack->p_flags & PF_X,
    };

    if (*interpreter)
        map_interpreter(&image, interpreter);
    return image;
}

static void map_stack(const Image *image)
{
    int protection = PROT_READ | PROT_WRITE | (image->executes_stack ? PROT_EXEC : 0);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_GROWSDOWN | MAP_NORESERVE;

    if (is_error(
            memory_map(stack_top - FIRST_STACK_SIZE, FIRST_STACK_SIZE, protection, flags, -1, 0)))
        refuse("the translator could not map the program's stack");
}

static u64 push(u64 *top, const void *bytes, size_t size)
{
    *top -= size;
    memcpy((void *)*top, bytes, size);
    return *top;
}

static u64 push_text(u64 *top, const char *text)
{
    return push(top, text, strlen(text) + 1);
}

/* Returns how many there are. */
static u64 push_texts(u64 *top, const char *const *texts)
{
    u64 count = 0;
    while (texts[count])
        count++;

    for (u64 i = count; i > 0; i--)
        push_text(top, texts[i - 1]);
    return count;
}

/* Lists the texts that follow each other from there, and a NULL. */
static u64 *list_texts(u64 *list, u64 text, u64 count)
{
    for (; count; count--, text += strlen((char *)text) + 1)
        *list++ = text;
    *list++ = 0;
    return list;
}

static u64 real_value(const u64 *vector, u64 type)
{
    while (vector[0] != AT_NULL && vector[0] != type)
        vector += 2;
    return vector[1];
}

static void build_stack(Thread *thread, const Executable *executable, const Image *image,
                        char **variables, const u64 *real)
{
    u64 top = stack_top - MAX_OVERREAD, name = push_text(&top, executable->name);
    u64 variable_count = push_texts(&top, (const char *const *)variables);
    program.arguments_end = top;
    u64 argument_count = push_texts(&top, executable->arguments);
    program.arguments_start = top;

    top = ALIGN_DOWN(top - luck_below(LUCK_STACK_OFFSET, 8 * KB), 16);
    u64 platform = push_text(&top, "x86_64");
    u64 bytes[] = { random_next(&thread->random), random_next(&thread->random) };

    /* Without the vDSO, every reading of the clock is a system call. */
    const u64 vector[][2] = {
        { AT_MINSIGSTKSZ, MIN_SIGNAL_STACK },
        { AT_HWCAP, cpu_basic_features() },
        { AT_PAGESZ, PAGE },
        { AT_CLKTCK, BILLION / TICK },
        { AT_PHDR, image->headers },
        { AT_PHENT, sizeof(Elf64_Phdr) },
        { AT_PHNUM, image->header_count },
        { AT_BASE, image->interpreter_base },
        { AT_FLAGS, 0 },
        { AT_ENTRY, image->entry },
        { AT_UID, real_value(real, AT_UID) },
        { AT_EUID, real_value(real, AT_EUID) },
        { AT_GID, real_value(real, AT_GID) },
        { AT_EGID, real_value(real, AT_EGID) },
        { AT_SECURE, 0 },
        { AT_RANDOM, push(&top, bytes, sizeof bytes) },
        { AT_HWCAP2, 0 },
        { AT_EXECFN, name },
        { AT_PLATFORM, platform },
        { AT_NULL, 0 },
    };

    top = ALIGN_DOWN(top - sizeof vector - (argument_count + variable_count + 3) * sizeof(u64), 16);
    u64 *list = (u64 *)top;
    *list++ = argument_count;
    list = list_texts(list, program.arguments_start, argument_count);
    list = list_texts(list, program.arguments_end, variable_count);

    program.vector_start = (u64)memcpy(list, vector, sizeof vector);
    program.vector_end = program.vector_start + sizeof vector;
    program.stack_pointer = top;
}

void load(Thread *thread, const Executable *executable, char **variables, const u64 *real_vector)
{
    Image image = map_program(executable->file);
    path_of_descriptor(executable->file, program.path);
    sys(SYS_close, executable->file);
    sys(SYS_prctl, PR_SET_NAME, name_in_path(executable->name));

    map_stack(&image);
    build_stack(thread, executable, &image, variables, real_vector);

    thread->registers[RSP] = program.stack_pointer;
    thread->flags = INITIAL_FLAGS;
    thread->pc = image.first_instruction;
}
