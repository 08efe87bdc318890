/* exec.c - execve starts the translator again, once it is sure that the program can be started. */
#include "worker/translator/loader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "worker/translator/elf_file.h"
#include "worker/translator/paths.h"
#include "worker/translator/signals.h"
#include "worker/translator/tasks.h"
#include "worker/translator/world.h"

#define MAX_ARGUMENTS (SCRATCH_SIZE / sizeof(char *) - ARGUMENT_ROOM - 2)

static long open_for_execution(const char *path)
{
    struct stat status = { 0 };
    long result = sys(SYS_stat, path, &status) ?: sys(SYS_access, path, X_OK);
    if (result < 0 || !S_ISREG(status.st_mode))
        return result ?: -EACCES;

    long file = sys(SYS_open, path, O_RDONLY | O_CLOEXEC);
    if (file == -EACCES)
        refuse("the command runs a program that it may execute but not read");
    return file;
}

static long check_elf(int file)
{
    ElfFile elf;
    char interpreter[PATH_SIZE];

    long result = elf_read(&elf, file);
    if (result == -ELIBBAD)
        refuse("the command runs a program that is not for x86-64");
    if (result < 0 || !elf_read_interpreter(&elf, interpreter))
        return -ENOEXEC;
    return *interpreter ? sys(SYS_access, interpreter, X_OK) : 0;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static char *skip_blanks(char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

static bool ends_word(char character)
{
    return is_blank(character) || character == '\n' || !character;
}

static char *skip_word(char *text)
{
    while (!ends_word(*text))
        text++;
    return text;
}

/* Whether it is a script. It is none if its interpreter's name does not fit in the line. */
static bool read_script_line(int file, char line[SCRIPT_LINE_SIZE])
{
    sys(SYS_pread64, file, line, SCRIPT_LINE_SIZE, 0);

    char *last = &line[SCRIPT_LINE_SIZE - 1], next = *last;
    *last = '\0';
    return after_prefix(line, "#!") && (ends_word(next) || skip_word(skip_blanks(line + 2)) < last);
}

/* Puts the interpreter and its one argument before the script's path. Returns the interpreter. */
static const char *add_interpreter(Executable *executable, char *line, const char *script)
{
    char *end = strchrnul(line, '\n');
    while (is_blank(end[-1]))
        end--;
    *end = '\0';

    char *interpreter = skip_blanks(line + 2), *gap = skip_word(interpreter);

    *executable->arguments = script;
    if (*gap)
        *--executable->arguments = skip_blanks(gap);
    *gap = '\0';
    return *--executable->arguments = interpreter;
}

long executable_open(Executable *executable, const char *path)
{
    const char *shown = executable->name;

    for (int depth = 0;; depth++) {
        long file = open_for_execution(path);
        if (file < 0)
            return file;

        char line[SCRIPT_LINE_SIZE] = "";
        bool is_script = read_script_line((int)file, line);

        long result = is_script ? -ELOOP : check_elf((int)file);
        if (result == 0) {
            executable->file = (int)file;
            return 0;
        }

        sys(SYS_close, file);
        if (!is_script || depth == MAX_SCRIPTS)
            return result;

        shown = path =
            add_interpreter(executable, memcpy(executable->lines[depth], line, sizeof line), shown);
        if (!*path)
            return -ENOEXEC;
    }
}

static long read_arguments(const char **arguments, u64 address)
{
    size_t count = 0;

    for (; address; count++) {
        if (count == MAX_ARGUMENTS)
            return -E2BIG;
        if (!take(arguments[count], address + count * sizeof *arguments))
            return -EFAULT;
        if (!arguments[count])
            break;
    }

    if (!count)
        arguments[count++] = "";
    arguments[count] = NULL;
    return 0;
}

static long restart_translator(Thread *thread, const Executable *executable, u64 variables)
{
    char file[16];
    format(file, sizeof file, "%d", executable->file);

    const char *own[] = {
        "tare", "--output", world_folder, "--resume", file, executable->name, "--"
    };
    const char **arguments = memcpy(executable->arguments - LENGTH(own), own, sizeof own);

    if (!signals_block_async())
        return CALL_NOT_STARTED;

    process_report(thread);
    signals_block_all();
    sys(SYS_fcntl, executable->file, F_SETFD, 0);
    long result = sys(SYS_execve, "/proc/self/exe", arguments, variables);

    if (result != -E2BIG && result != -EFAULT)
        refuse("the translator could not start itself again for an exec");
    if (!thread->borrows_memory)
        unlock(&translator_lock);
    signals_set_mask(thread, thread->signals.mask);
    return result;
}

static bool read_name(char name[PATH_SIZE], const Call *call)
{
    if (call->number == SYS_execve)
        return read_program_path(name, call->arguments[0]);

    char path[PATH_SIZE];
    int folder = (int)call->arguments[0];
    if (!read_program_path(path, call->arguments[1]))
        return false;

    if (path[0] == '/' || folder == AT_FDCWD)
        format(name, PATH_SIZE, "%s", path);
    else
        format(name, PATH_SIZE, "/dev/fd/%d%s%s", folder, *path ? "/" : "", path);
    return true;
}

long on_exec(Thread *thread, Call *call)
{
    const u64 *lists = &call->arguments[call->number == SYS_execve ? 1 : 2];
    char name[PATH_SIZE], path[PATH_SIZE];
    Executable executable = {
        .name = name,
        .arguments = (const char **)thread_scratch(thread) + ARGUMENT_ROOM,
    };

    if (!read_name(name, call))
        return -EFAULT;
    format(path, sizeof path, "%s", name);
    path_make_real(thread, path, true);

    long result =
        read_arguments(executable.arguments, lists[0]) ?: executable_open(&executable, path);
    if (result < 0)
        return result;

    result = restart_translator(thread, &executable, lists[1]);
    sys(SYS_close, executable.file);
    return result;
}
