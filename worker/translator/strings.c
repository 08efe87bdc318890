/* strings.c - the functions of <string.h> that the translator, the compiler and libraries call. */
#include "worker/translator/system.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are reserved. */

void *memcpy(void *to, const void *from, size_t size)
{
    void *next = to;
    __asm__ volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(size) : : "memory");
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if (to <= from)
        return memcpy(to, from, size);

    for (; size >= 8; size -= 8) {
        u64 word;
        __builtin_memcpy(&word, (const char *)from + size - 8, 8);
        __builtin_memcpy((char *)to + size - 8, &word, 8);
    }
    while (size--)
        ((char *)to)[size] = ((const char *)from)[size];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    void *next = to;
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    for (const u8 *a = left, *b = right; size--; a++, b++) {
        if (*a != *b)
            return *a - *b;
    }
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strcmp(const char *left, const char *right)
{
    return memcmp(left, right, strlen(left) + 1);
}

int strncmp(const char *left, const char *right, size_t size)
{
    return memcmp(left, right, MIN(strlen(left) + 1, size));
}

char *strchrnul(const char *text, int wanted)
{
    while (*text && *text != wanted)
        text++;
    return (char *)text;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
