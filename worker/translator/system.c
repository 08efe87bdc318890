/* system.c - locks, memory and text, made of system calls alone. */
#include "worker/translator/system.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <sys/mman.h>

enum {
    UNLOCKED,
    LOCKED,
    AWAITED
};

#define SPINS 200

bool needs_locks;

void lock(Lock *mutex)
{
    if (!needs_locks)
        return;

    for (int spin = 0; spin < SPINS; spin++) {
        int expected = UNLOCKED;
        if (atomic_compare_exchange_weak(&mutex->state, &expected, LOCKED))
            return;
        __builtin_ia32_pause();
    }

    while (atomic_exchange(&mutex->state, AWAITED) != UNLOCKED)
        sys(SYS_futex, &mutex->state, FUTEX_WAIT_PRIVATE, AWAITED);
}

void unlock(Lock *mutex)
{
    if (needs_locks && atomic_exchange(&mutex->state, UNLOCKED) == AWAITED)
        sys(SYS_futex, &mutex->state, FUTEX_WAKE_PRIVATE, 1);
}

bool reserve_at(u64 address, u64 size, int protection)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    return sys(SYS_mmap, address, size, protection, flags, -1) == (long)address;
}

void *reserve(u64 size)
{
    static _Atomic u64 next = OWN_START;

    u64 start = atomic_fetch_add(&next, ALIGN_UP(size, PAGE) + PAGE);
    if (!reserve_at(start, size, PROT_READ | PROT_WRITE))
        refuse("the translator could not get memory for its tables");
    return (void *)start;
}

void discard(void *start, u64 size)
{
    sys(SYS_madvise, start, ALIGN_UP(size, PAGE), MADV_DONTNEED);
}

typedef struct {
    char *next, *end;
} Writer;

static void write_character(Writer *writer, char character)
{
    if (writer->next < writer->end)
        *writer->next++ = character;
}

static void write_number(Writer *writer, u64 number, unsigned base, int width)
{
    if (number >= base || width > 1)
        write_number(writer, number / base, base, width - 1);
    write_character(writer, "0123456789abcdef"[number % base]);
}

/* Writes the value that the pattern asks for after a percent sign, and returns its last letter. */
static const char *write_value(Writer *writer, const char *pattern, va_list *values)
{
    int width = (int)parse_number(&pattern);

    if (*pattern == 's') {
        for (const char *text = va_arg(*values, const char *); *text; text++)
            write_character(writer, *text);
    } else if (*pattern == 'l') {
        pattern++;
        write_number(writer, va_arg(*values, u64), *pattern == 'x' ? 16 : 10, width);
    } else {
        write_number(writer, va_arg(*values, unsigned), 10, width);
    }
    return pattern;
}

size_t format(char *text, size_t size, const char *pattern, ...)
{
    Writer writer = { text, text + size - 1 };
    va_list values;

    va_start(values, pattern);
    for (; *pattern; pattern++) {
        if (*pattern == '%')
            pattern = write_value(&writer, pattern + 1, &values);
        else
            write_character(&writer, *pattern);
    }
    va_end(values);

    *writer.next = '\0';
    return writer.next - text;
}

const char *after_prefix(const char *text, const char *prefix)
{
    for (; *prefix; prefix++, text++) {
        if (*text != *prefix)
            return NULL;
    }
    return text;
}

const char *name_in_path(const char *path)
{
    const char *name = path;

    for (; *path; path++) {
        if (*path == '/')
            name = path + 1;
    }
    return name;
}

u64 parse_number(const char **text)
{
    u64 number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = number * 10 + (**text - '0');
    return number;
}

void path_of_descriptor(int descriptor, char path[PATH_SIZE])
{
    char link[40];
    format(link, sizeof link, "/proc/thread-self/fd/%d", descriptor);

    long length = sys(SYS_readlink, link, path, PATH_SIZE - 1);
    path[MAX(length, 0)] = '\0';
}
