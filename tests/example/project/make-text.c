/* make-text.c - write WORDS words, drawn from a VOCABULARY of made-up ones, the same every time. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t next(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: make-text WORDS VOCABULARY\n", stderr);
        return 2;
    }

    uint64_t words = strtoull(argv[1], NULL, 10), vocabulary = strtoull(argv[2], NULL, 10);
    uint64_t text = 1;

    for (uint64_t i = 0; i < words && vocabulary > 0; i++) {
        uint64_t spelling = next(&text) % vocabulary;
        for (uint64_t letters = 3 + next(&spelling) % 7; letters > 0; letters--)
            putchar('a' + (int)(next(&spelling) % 26));
        putchar(i % 12 == 11 ? '\n' : ' ');
    }
    return 0;
}
