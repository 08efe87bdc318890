#include "table.h"

#include <stdlib.h>
#include <string.h>

#define BUCKETS 8192

static Entry *buckets[BUCKETS];

static size_t hash(const char *word, size_t length)
{
    size_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum = sum * 131 + (unsigned char)word[i];
    return sum;
}

const Entry *table_add(const char *word, size_t length)
{
    Entry **place = &buckets[hash(word, length) % BUCKETS];
    while (*place && strcmp((*place)->word, word) != 0)
        place = &(*place)->next;

    if (!*place) {
        *place = calloc(1, sizeof(Entry) + length + 1);
        if (!*place)
            abort();
        memcpy((*place)->word, word, length);
    }

    (*place)->count++;
    return *place;
}
