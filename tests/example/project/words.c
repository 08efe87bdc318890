/* words.c - count the words on stdin. */
#include "table.h"

#include <stdbool.h>
#include <stdio.h>

#define MAX_WORD 63

static bool is_letter(int character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/* Returns the word's length, which is 0 at the end of the text. */
static size_t read_word(char *word)
{
    size_t length = 0;

    for (int character; (character = getchar_unlocked()) != EOF;) {
        if (is_letter(character) && length < MAX_WORD)
            word[length++] = (char)(character | 0x20);
        else if (length > 0)
            break;
    }

    word[length] = '\0';
    return length;
}

int main(void)
{
    char word[MAX_WORD + 1];
    size_t total = 0, different = 0;
    const Entry *commonest = NULL;

    for (size_t length; (length = read_word(word)) > 0; total++) {
        const Entry *entry = table_add(word, length);
        different += entry->count == 1;
        if (!commonest || entry->count > commonest->count)
            commonest = entry;
    }

    printf("%zu words, %zu different, most often '%s'\n", total, different,
           commonest ? commonest->word : "");
    return 0;
}
