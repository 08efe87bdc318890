/* plain.h - what GLib would give, for a program that must be static. */
#pragma once

#include <fcntl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *start; /* NULL if the file cannot be read. */
    size_t size;
} Text;

/* It stays mapped for the few ms that the program lives. */
static inline Text text_map(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (Text){ 0 };

    size_t size = lseek(file, 0, SEEK_END);
    const char *start =
        size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0) : "";
    close(file);
    return start == MAP_FAILED ? (Text){ 0 } : (Text){ start, size };
}

static inline bool matches(const char *const *patterns, const char *word)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0)
        patterns++;
    return *patterns != NULL;
}
