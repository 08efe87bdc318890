/* table.h - how often each word has been seen. */
#pragma once

#include <stddef.h>

typedef struct Entry {
    struct Entry *next;
    size_t count;
    char word[];
} Entry;

/* Counts the word once more, and returns its entry. */
const Entry *table_add(const char *word, size_t length);
