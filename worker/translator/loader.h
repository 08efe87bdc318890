/* loader.h - find what a path would execute, and start it as the kernel would. */
#pragma once

#include "worker/translator/thread.h"

#define MAX_SCRIPTS 5 /* An interpreter may be a script itself. This is the kernel's limit. */
#define SCRIPT_LINE_SIZE 256

/* Arguments need this many free places before them, for interpreters and for the translator's. */
#define ARGUMENT_ROOM (2 * MAX_SCRIPTS + 8)

typedef struct {
    int file;               /* An ELF executable. */
    const char *name;       /* As it was asked for. */
    const char **arguments; /* NULL-terminated. */
    char lines[MAX_SCRIPTS][SCRIPT_LINE_SIZE];
} Executable;

/* The running program, for /proc above all. */
typedef struct {
    char path[PATH_SIZE];
    u64 arguments_start, arguments_end;
    u64 vector_start, vector_end;
    u64 interpreter_start, interpreter_end;
    u64 stack_pointer;
} Program;

extern Program program;

/* Opens the file, follows "#!" lines and adds to the arguments. Returns 0, or the error that
 * execve would give. */
long executable_open(Executable *executable, const char *path);

/* Maps it and its interpreter, builds its stack, sets the thread's registers, and closes it. */
void load(Thread *thread, const Executable *executable, char **variables, const u64 *real_vector);
