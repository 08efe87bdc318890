/* system.h - the little that the translator needs of a C library.
 *
 * It links none, and uses no vector registers and no thread-local storage. So the program's own
 * stay in place while the translator runs, and entering it costs no more than a function call.
 */
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>

#include "worker/translator/layout.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ALIGN_DOWN(value, unit) ((value) & ~(u64)((unit) - 1))
#define ALIGN_UP(value, unit) ALIGN_DOWN((value) + (unit) - 1, unit)

#define PATH_SIZE 4096
#define BILLION 1000000000L

/* A system call with up to six arguments. Returns minus the error number on failure. */
#define sys(...) SYS_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYS_PADDED(number, a, b, c, d, e, f, ...) \
    system_call(number, (u64)(a), (u64)(b), (u64)(c), (u64)(d), (u64)(e), (u64)(f))

long system_call(long number, u64 a, u64 b, u64 c, u64 d, u64 e, u64 f);

static inline bool is_error(long result)
{
    return (u64)result > -4096UL;
}

typedef struct {
    atomic_int state;
} Lock;

/* Locks do nothing until this is set, which is before a second thread starts. */
extern bool needs_locks;

void lock(Lock *mutex);
void unlock(Lock *mutex);

/* Claims zeroed memory that costs nothing until it is touched. Fails if the range is taken. */
bool reserve_at(u64 address, u64 size, int protection);

/* The same, anywhere among the translator's own addresses, for good. */
void *reserve(u64 size);

/* Makes whole pages zero again, and gives their memory back. */
void discard(void *start, u64 size);

/* Like snprintf, for %s, %d, %ld, and %lx with an optional width, as in %08lx.
 * Returns the length written. */
size_t format(char *text, size_t size, const char *pattern, ...)
    __attribute__((format(printf, 3, 4)));

/* What follows the prefix, or NULL if the text does not start with it. */
const char *after_prefix(const char *text, const char *prefix);

/* What follows the last slash. */
const char *name_in_path(const char *path);

/* Reads decimal digits, and moves past them. */
u64 parse_number(const char **text);

/* The path that a descriptor was opened by, or an empty one. */
void path_of_descriptor(int descriptor, char path[PATH_SIZE]);

/* Ends the process, and tells the engine why there is no count. */
_Noreturn void refuse(const char *reason);
